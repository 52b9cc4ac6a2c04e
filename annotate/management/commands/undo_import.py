from typing import Any

from django.core.management.base import CommandParser

from annotate.activity import COMMAND_LINE, record
from annotate.items.importing import undo_import
from annotate.projects import find_project
from tercet.base.command import TercetCommand
from tercet.base.text import counted, quote, suggest
from tercet.errors import TercetError


class Command(TercetCommand):
    help = "Remove an imported file that nobody has voted on"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument(
            "name", metavar="NAME", help="the file's name; the latest import of that name goes"
        )

    def handle(self, *, slug: str, name: str, **_: Any) -> None:
        imports = {batch.name: batch for batch in find_project(slug).imports.filter(done=True).order_by("pk")}
        if not (batch := imports.get(name) or imports.get(name.rpartition("/")[2])):
            raise TercetError(f"No file called {quote(name)} was imported. {suggest(name, imports)}")
        undo_import(batch)
        record(COMMAND_LINE, f"Undoing {batch.name}", project=batch.project)
        self.stdout.write(f"Removed {counted(batch.item_count, 'item')}.")

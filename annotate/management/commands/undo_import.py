from typing import Any

from django.core.management.base import CommandParser

from annotate.activity import COMMAND_LINE
from annotate.items.undoing import undo_import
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
        finished = find_project(slug).imports.filter(done=True).order_by("pk")
        imports = {batch.name: batch for batch in finished}
        name_without_folder = name.rpartition("/")[2]
        batch = imports.get(name) or imports.get(name_without_folder)
        if not batch:
            raise TercetError(f"No file called {quote(name)} was imported. {suggest(name, imports)}")
        undo_import(batch, by=COMMAND_LINE)
        self.stdout.write(f"Removed {counted(batch.item_count, 'item')}.")

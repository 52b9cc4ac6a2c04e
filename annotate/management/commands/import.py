from typing import Any

from django.core.management.base import CommandParser

from annotate.activity import COMMAND_LINE
from annotate.items.importing import import_file
from annotate.projects import find_project
from annotate.reading import ReadError
from annotate.reading.arguments import add_reading_options, describe, reading_options
from tercet.base.command import TercetCommand
from tercet.base.text import quote
from tercet.errors import TercetError


class Command(TercetCommand):
    help = "Import a file of items, with or without votes"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--split", metavar="NAME", help="put every item in this split")
        parser.add_argument("--dry-run", action="store_true", help="check the file and import nothing")
        parser.add_argument("--only-new", action="store_true", help="leave out pairs that the project has")
        add_reading_options(parser)

    def handle(self, *, slug: str, file: str, dry_run: bool, **arguments: Any) -> None:
        project = find_project(slug)
        options = reading_options(arguments)
        try:
            report, repeats = import_file(
                project, file, options=options, dry_run=dry_run, progress=self._progress, by=COMMAND_LINE
            )
        except ReadError as error:
            raise TercetError(f"{error}\nNothing was imported.") from None
        if repeats:
            self.stdout.write(f"This file was already imported, as {quote(repeats.name)}. Nothing was added.")
            return
        self.note("\n".join(describe(report)))
        waiting = report.items - report.complete
        verb = "Would import" if dry_run else "Imported"
        self.stdout.write(f"{verb} {report.contents}; {waiting:,} to label.")

    def _progress(self, done: int, total: int) -> None:
        if done % 100_000 == 0:
            self.note(f"{done:,} of {total:,} items written")

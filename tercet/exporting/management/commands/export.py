from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from adjudicate.exports.writing import FORMATS
from adjudicate.releases.reading import find_release
from annotate.activity import COMMAND_LINE
from annotate.projects import find_project
from tercet.base.command import TercetCommand
from tercet.exporting.making import make_export


class Command(TercetCommand):
    help = "Write the finished items of a project or release"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="SLUG[@N]")
        parser.add_argument(
            "-o", "--output", required=True, type=Path, metavar="PATH", help="its ending picks the file type"
        )
        parser.add_argument("--format", choices=FORMATS, default="gold")
        parser.add_argument(
            "--exact", action="store_true", help="do not guard CSV cells that look like formulas"
        )
        parser.add_argument("--only-gold", action="store_true", help="leave out majority and undecided items")
        parser.add_argument("--rulings", action="store_true", help="let reviewers' rulings replace verdicts")

    def handle(
        self, *, name: str, output: Path, format: str, exact: bool, only_gold: bool, rulings: bool, **_: Any
    ) -> None:
        release = find_release(name) if "@" in name else None
        project = release.project if release else find_project(name)
        exported = make_export(
            project,
            output,
            release=release,
            format=format,
            exact=exact,
            only_gold=only_gold,
            rulings=rulings,
            by=COMMAND_LINE,
        )
        self.note("\n".join(exported.notes))
        self.stdout.write(str(output))

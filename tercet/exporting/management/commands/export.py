from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from adjudicate.exports.writing import FORMATS, export
from adjudicate.releases.reading import find_release
from annotate.activity import COMMAND_LINE, record
from annotate.projects import find_project
from tercet.base.command import TercetCommand
from tercet.exporting.datasets import gather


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
        dataset = gather(project, release, format=format, rulings=rulings)
        self.note("\n".join(export(dataset, output, format=format, exact=exact, only_gold=only_gold)))
        record(COMMAND_LINE, f"Exporting {name} as {format}", project=project)
        self.stdout.write(str(output))

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from adjudicate.gold import gold_rows
from adjudicate.live import project_entries, project_summary
from adjudicate.writing import guard_note, replacing, write_csv
from annotate.projects import find_project
from tercet.command import TercetCommand
from tercet.text import counted


class Command(TercetCommand):
    help = "Write a project's finished items to a file"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="PATH")
        parser.add_argument("--format", choices=["gold"], default="gold")
        parser.add_argument(
            "--exact", action="store_true", help="do not guard CSV cells that look like formulas"
        )

    def handle(self, *, slug: str, output: Path, exact: bool, **_: Any) -> None:
        project = find_project(slug)
        summary = project_summary(project)
        with replacing(output) as file:
            rows = gold_rows(project_entries(project), task=project.task)
            if guarded := write_csv(file, list(project.task.export_columns), rows, exact=exact):
                self.note(guard_note(guarded))
        self.note(
            f"Wrote {counted(summary.finished, 'item')}; left out {summary.items - summary.finished:,} pending."
        )
        self.stdout.write(str(output))

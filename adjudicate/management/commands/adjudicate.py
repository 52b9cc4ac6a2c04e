import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from adjudicate.gold import gold_rows, record_entries
from adjudicate.summary import summarise_records
from adjudicate.writing import guard_note, replacing, write_csv
from annotate.management.commands.create import add_task_arguments
from annotate.projects import checked_language, checked_votes
from annotate.reading import read_items
from annotate.reading.arguments import add_reading_options, describe, reading_options
from annotate.tasks import load_task
from tercet.command import TercetCommand
from tercet.errors import TercetError
from tercet.text import counted


class Command(TercetCommand):
    help = "Turn a file of votes into a gold file, storing nothing"
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        add_task_arguments(parser)
        parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="standard output by default")
        parser.add_argument(
            "--exact", action="store_true", help="do not guard CSV cells that look like formulas"
        )
        parser.add_argument("--json", action="store_true", help="print the figures in place of the gold file")
        add_reading_options(parser)

    def handle(self, *, file: Path, output: Path | None, exact: bool, json: bool, **arguments: Any) -> None:
        task = load_task(arguments["task"])
        votes, language = checked_votes(arguments["votes"], task), checked_language(arguments["language"])
        if output and output.exists() and file.exists() and output.samefile(file):
            raise TercetError(f"{output} is the file of votes. Write the gold file under another name.")
        with read_items(
            file, task=task, votes=votes, language=language, options=reading_options(arguments)
        ) as reading:
            self.note("\n".join(describe(reading.report)))
            summary = summarise_records(reading, task=task, votes=votes)
            if output or not json:
                rows = gold_rows(record_entries(reading, task=task, votes=votes), task=task)
                with replacing(output) if output else nullcontext(sys.stdout.buffer) as target:
                    guarded = write_csv(
                        target, list(task.export_columns), rows, exact=exact, bom=bool(output)
                    )
                if guarded:
                    self.note(guard_note(guarded))
                self.note(
                    f"Wrote {counted(summary.finished, 'item')}; left out {summary.items - summary.finished:,} pending."
                )
        if json:
            self.print_json(summary.as_json())
        else:
            self.note("\n".join(summary.lines()))

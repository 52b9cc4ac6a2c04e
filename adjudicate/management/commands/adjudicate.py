import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from adjudicate.exports.dataset import Dataset
from adjudicate.exports.files import write_csv
from adjudicate.exports.rows import gold_sheet
from adjudicate.exports.writing import counts_note, export, guard_notes
from adjudicate.snapshots import ItemSnapshot, imported_snapshots
from adjudicate.splits import Homes, at_home, divided_notes
from adjudicate.summary import summarise_records
from annotate.management.commands.create import add_task_arguments
from annotate.projects import checked_language, checked_votes
from annotate.reading import read_items
from annotate.reading.arguments import add_reading_options, describe, reading_options
from annotate.tasks import load_task
from tercet.base.command import TercetCommand
from tercet.errors import TercetError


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
        votes = checked_votes(arguments["votes"], task)
        language = checked_language(arguments["language"])
        if output and output.exists() and file.exists() and output.samefile(file):
            raise TercetError(f"{output} is the file of votes. Write the gold file under another name.")
        options = reading_options(arguments)
        with read_items(file, task=task, votes=votes, language=language, options=options) as reading:
            self.note("\n".join(describe(reading.report)))
            summary = summarise_records(reading, task=task, votes=votes)
            homes = Homes()
            for imported in reading:
                if imported.split:
                    homes.add(imported.fields[task.fields[0].name], imported.split)

            def snapshots() -> Iterator[ItemSnapshot]:
                return at_home(imported_snapshots(reading, task=task, votes=votes), homes, task=task)

            dataset = Dataset(
                task=task,
                summary=summary,
                snapshots=snapshots,
                pending=summary.items - summary.finished,
                wanted=votes,
                notes=divided_notes(homes, task=task),
            )
            if output:
                self.note("\n".join(export(dataset, output, exact=exact)))
            elif not json:
                sheet = gold_sheet(snapshots(), task=task)
                guarded = write_csv(sys.stdout.buffer, sheet, exact=exact, bom=False)
                self.note("\n".join([counts_note(dataset, summary.finished), *guard_notes(guarded)]))
        if json:
            self.print_json(summary.as_json())
        else:
            self.note("\n".join(summary.lines()))

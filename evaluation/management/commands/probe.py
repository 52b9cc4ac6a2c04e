import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from evaluation.probing.building import build_tasks
from evaluation.probing.files import task_bytes
from evaluation.probing.probes import Encoder, load_encoder, probe_task
from evaluation.probing.results import TaskResult
from evaluation.probing.sets import REPORT, read_set, set_checksum, task_files
from evaluation.probing.sizes import size_warnings
from evaluation.probing.tables import result_lines
from evaluation.probing.tasks import (
    DEFAULT_MAX_ROWS,
    DEFAULT_PARSER,
    DEFAULT_VOCABULARY,
    TASKS,
    ProbingError,
    Row,
)
from evaluation.scorers import DTYPES
from tercet.base import datafolder
from tercet.base.command import TercetCommand, whole_number

_SECONDS_BETWEEN_REPORTS = 10


class Command(TercetCommand):
    help = "Build probing tasks from a corpus, or probe an encoder on them"
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        steps = parser.add_subparsers(dest="step", required=True)
        _build_arguments(steps.add_parser("build", help="make the five tasks", allow_abbrev=False))
        _run_arguments(steps.add_parser("run", help="probe every layer of an encoder", allow_abbrev=False))

    def handle(self, *, step: str, **arguments: Any) -> None:
        self._reported = time.monotonic()
        if step == "build":
            self._build(**arguments)
        else:
            self._run(**arguments)

    def _build(self, *, files: list[Path], output: Path, **arguments: Any) -> None:
        if output.exists() and not output.is_dir():
            raise ProbingError(f"{output} is a file. Give -o a folder.")
        built = build_tasks(
            files,
            seed=arguments["seed"],
            max_rows=arguments["max_rows"],
            vocabulary=arguments["vocabulary"],
            parser=arguments["parser"],
            language=arguments["language"],
            encoding=arguments["encoding"],
            progress=self._report,
        )
        if not built.tasks:
            raise ProbingError("No task could be built.\n" + "\n".join(built.lines()))
        contents = {task: task_bytes(rows) for task, rows in built.tasks.items()}
        report = "\n".join([*built.lines(), f"SHA-256 of the set: {set_checksum(contents)}"])
        output.mkdir(parents=True, exist_ok=True)
        for task, content in contents.items():
            (output / f"{task}.tsv").write_bytes(content)
        (output / REPORT).write_text(report + "\n", encoding="utf-8")
        self.note(report)
        for task in TASKS:
            path = output / f"{task}.tsv"
            if task in contents:
                self.stdout.write(str(path))
            elif path.exists():
                self.note(f"Warning: {path} is not from this build, and was left as it is.")

    def _run(self, *, path: Path, model: str, seed: int, json: bool, **arguments: Any) -> None:
        named_files = [(file, file.name) for file in task_files(path)]
        tasks = read_set(named_files, encoding=arguments["encoding"])
        checksum = set_checksum({task: task_bytes(rows) for task, rows in tasks.items()})
        encoder = load_encoder(model, dtype=arguments["dtype"] or "", device=arguments["device"])
        results: dict[str, TaskResult] = {}
        refusals = []
        for task, rows in tasks.items():
            self.note(f"{task}: {len(rows):,} texts")
            try:
                results[task] = self._probe(rows, encoder, seed=seed)
            except ProbingError as error:
                refusals.append(f"{task} was not probed: {error}")
                continue
            if not json:
                self._print_table(task, results[task])
        if json and results:
            self.print_json(
                {
                    "model": model,
                    "details": encoder.details,
                    "seed": seed,
                    "checksum": checksum,
                    "tasks": results,
                }
            )
        elif results:
            self.stdout.write(f"{model} at {encoder.details['revision'][:12]}, on the set {checksum}")
        if refusals:
            raise ProbingError("\n".join(refusals))

    def _probe(self, rows: list[Row], encoder: Encoder, *, seed: int) -> TaskResult:
        scratch = datafolder.folder("vectors")
        result = probe_task(rows, encoder, seed=seed, scratch=scratch, progress=self._report)
        result["warnings"] = [*size_warnings(rows), *result["warnings"]]
        for warning in result["warnings"]:
            self.note(f"Warning: {warning}")
        return result

    def _print_table(self, task: str, result: TaskResult) -> None:
        heading = f"{task}: accuracy % on {result['sizes']['te']:,} test texts, with 95% intervals"
        self.stdout.write("\n".join([heading, *result_lines(result), "\n"]))

    def _report(self, done: int, total: int) -> None:
        if total and time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self.note(f"{done / total:.0%}")


def _build_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="CoNLL-U, or plain text with one text a line")
    add("-o", "--output", required=True, type=Path, metavar="DIR")
    add("--seed", type=whole_number, default=0, metavar="N")
    add("--max-rows", type=whole_number, default=DEFAULT_MAX_ROWS, metavar="N", help="of each task")
    add(
        "--vocabulary",
        default=DEFAULT_VOCABULARY,
        metavar="NAME",
        help="a Hub name, folder or tokenizer file",
    )
    add("--parser", default=DEFAULT_PARSER, metavar="NAME", help="the spaCy model that parses plain text")
    add("--language", default="", metavar="CODE", help="the language of the texts, such as sk")
    add("--encoding", default="", metavar="NAME", help="such as cp1250")


def _run_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="DIR_OR_FILE")
    add("--model", required=True, metavar="NAME", help="a name on the Hub, or a folder")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the random weights")
    add("--dtype", choices=DTYPES)
    add("--device", default="", help="such as cpu or cuda:1; the best by default")
    add("--encoding", default="", metavar="NAME", help="such as cp1250")
    add("--json", action="store_true")

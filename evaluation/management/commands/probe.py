import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from evaluation.probing.building import build_tasks
from evaluation.probing.files import size_warnings, task_bytes
from evaluation.probing.probes import load_encoder, probe_task
from evaluation.probing.sets import REPORT, read_set, set_checksum, task_files
from evaluation.probing.tables import result_lines
from evaluation.probing.tasks import DEFAULT_MAX_ROWS, DEFAULT_PARSER, DEFAULT_VOCABULARY, TASKS, ProbingError
from evaluation.scorers import DTYPES
from tercet.base import datafolder
from tercet.base.command import TercetCommand, whole_number


class Command(TercetCommand):
    help = "Build probing tasks from a corpus, or probe an encoder on them"
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        steps = parser.add_subparsers(dest="step", required=True)
        _build_arguments(steps.add_parser("build", help="make the five tasks", allow_abbrev=False))
        _run_arguments(steps.add_parser("run", help="probe every layer of an encoder", allow_abbrev=False))

    def handle(self, *, step: str, **arguments: Any) -> None:
        self._reported = time.monotonic()
        (self._build if step == "build" else self._run)(**arguments)

    def _build(self, *, files: list[Path], output: Path, **arguments: Any) -> None:
        if output.exists() and not output.is_dir():
            raise ProbingError(f"{output} is a file. Give -o a folder.")
        names = ("seed", "max_rows", "vocabulary", "parser", "language", "encoding")
        built = build_tasks(files, **{name: arguments[name] for name in names}, progress=self._report)
        contents = {task: task_bytes(rows) for task, rows in built.tasks.items()}
        report = "\n".join([*built.lines(), f"SHA-256 of the set: {set_checksum(contents)}"])
        if not contents:
            raise ProbingError("No task could be built.\n" + "\n".join(built.lines()))
        output.mkdir(parents=True, exist_ok=True)
        for task, content in contents.items():
            (output / f"{task}.tsv").write_bytes(content)
        (output / REPORT).write_text(report + "\n", encoding="utf-8")
        self.note(report)
        for task in TASKS:
            if task in contents:
                self.stdout.write(str(output / f"{task}.tsv"))
            elif (output / f"{task}.tsv").exists():
                self.note(f"Warning: {output / task}.tsv is not from this build, and was left as it is.")

    def _run(self, *, path: Path, model: str, seed: int, json: bool, **arguments: Any) -> None:
        tasks = read_set(((file, file.name) for file in task_files(path)), encoding=arguments["encoding"])
        checksum = set_checksum({task: task_bytes(rows) for task, rows in tasks.items()})
        encoder = load_encoder(model, dtype=arguments["dtype"] or "", device=arguments["device"])
        results, refused = {}, {}
        for task, rows in tasks.items():
            self.note(f"{task}: {len(rows):,} texts")
            try:
                scratch = datafolder.folder("vectors")
                result = probe_task(rows, encoder, seed=seed, scratch=scratch, progress=self._report)
            except ProbingError as error:
                refused[task] = str(error)
                continue
            results[task] = result | {"warnings": [*size_warnings(rows), *result["warnings"]]}
            for warning in results[task]["warnings"]:
                self.note(f"Warning: {warning}")
            if not json:
                heading = f"{task}: accuracy % on {result['sizes']['te']:,} test texts, with 95% intervals"
                self.stdout.write("\n".join([heading, *result_lines(result), "\n"]))
        if json and results:
            head = {"model": model, "details": encoder.details, "seed": seed, "checksum": checksum}
            self.print_json(head | {"tasks": results})
        elif results:
            self.stdout.write(f"{model} at {encoder.details['revision'][:12]}, on the set {checksum}")
        if refused:
            raise ProbingError("\n".join(f"{task} was not probed: {why}" for task, why in refused.items()))

    def _report(self, done: int, total: int) -> None:
        if total and time.monotonic() - self._reported > 10:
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

import time
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from adjudicate.models import Release
from adjudicate.releases.reading import find_release
from annotate.activity import COMMAND_LINE
from annotate.reading import ReadingOptions
from annotate.reading.arguments import add_file_options, pair
from evaluation.models import Run
from evaluation.prompts.assembling import DEFAULT_SEED, RULES
from evaluation.prompts.storing import save_prompt_file
from evaluation.runs.leaderboard import percent
from evaluation.runs.managing import remove_run
from evaluation.runs.results import as_json
from evaluation.runs.setups import setup_of
from evaluation.runs.starting import (
    COMMONEST,
    ModelSettings,
    start_model_run,
    start_predictions_run,
)
from evaluation.runs.stored_form import Results
from evaluation.scorers import DTYPES
from tercet.base.command import TercetCommand, whole_number
from tercet.errors import TercetError
from tercet.jobs.models import Job
from tercet.jobs.running import run_here

_SECONDS_BETWEEN_REPORTS = 5


class Command(TercetCommand):
    help = "Score a model, or a file of predictions, on a release"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="SLUG@N")
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--model", metavar="NAME", help=f"a name on the Hub, a folder, or {COMMONEST}")
        what.add_argument("--predictions", type=Path, metavar="FILE", help="an id and a label for each item")
        parser.add_argument("--split", default="", metavar="NAME", help="test by default")
        parser.add_argument("--limit", type=whole_number, metavar="N", help="score only the first N items")
        parser.add_argument("--json", action="store_true")
        add = parser.add_argument_group("models").add_argument
        add(
            "--prompt", default="", metavar="NAME", help="one of the project's, or a YAML file to add to them"
        )
        add("--shots", type=whole_number, default=0, metavar="K")
        add("--sampler", choices=["first", "random"], default="first")
        add("--seed", type=whole_number, default=DEFAULT_SEED, metavar="N", help="of the random sampler")
        add("--rule", choices=list(RULES), help="how the answer is picked; the prompt's own by default")
        add("--chat", action="store_true", help="use the model's chat template")
        add("--dtype", choices=DTYPES)
        add("--device", default="", help="such as cpu or cuda:1; the best by default")
        add("--map-label", action="append", default=[], type=pair, metavar="FROM=TO", help="for a classifier")
        add_file_options(parser.add_argument_group("predictions").add_argument)

    def handle(self, *, name: str, json: bool, **arguments: Any) -> None:
        release = find_release(name)
        start = _start_file if arguments["predictions"] else _start_model
        run = start(release, **arguments)
        results = self._finish(run)
        for warning in results["warnings"]:
            self.note(warning)
        if json:
            self.print_json(as_json(run))
        else:
            self._print_summary(run, results)

    def _finish(self, run: Run) -> Results:
        assert run.job
        self._reported = time.monotonic()
        try:
            run_here(run.job, watch=self._report)
        except TercetError:
            if not run.job.done:
                remove_run(run)  # the message says it all, and there is nothing to resume
            raise
        run.refresh_from_db()
        assert run.results
        return run.results

    def _report(self, job: Job) -> None:
        if job.is_open and time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self.note(f"{job.done:,} of {job.total:,} items")

    def _print_summary(self, run: Run, results: Results) -> None:
        metrics = results["metrics"]
        prompt = f"{run.settings['prompt']}, " if run.is_prompted else ""
        self.stdout.write(f"{run.name} on {run.release}, {run.split}: {prompt}{setup_of(run)}")
        if run.details.get("labels", True):
            items = metrics["accuracy"]["n"]
            undecided = results["left_out"]["undecided"]
            self.stdout.write(f"Items       {items:,}, and {undecided:,} undecided left out")
            self.stdout.write(f"Accuracy %  {percent(metrics['accuracy'])}")
            self.stdout.write(f"Macro-F1 %  {percent(metrics['macro_f1'])}")
        if spearman := metrics.get("spearman"):
            self.stdout.write(f"Spearman × 100  {percent(spearman)}, over {spearman['n']:,} items")


def _start_file(
    release: Release, *, predictions: Path, split: str, limit: int | None, **arguments: Any
) -> Run:
    options = ReadingOptions(
        mapping=dict(arguments["map"]), encoding=arguments["encoding"], sheet=arguments["sheet"]
    )
    return start_predictions_run(
        release, predictions, split=split, limit=limit, options=options, here=True, by=COMMAND_LINE
    )


def _start_model(release: Release, *, prompt: str, split: str, limit: int | None, **arguments: Any) -> Run:
    if prompt.lower().endswith((".yaml", ".yml", ".json")):
        prompt = save_prompt_file(release.project, Path(prompt), by=COMMAND_LINE)
    settings = ModelSettings(
        model=arguments["model"],
        prompt=prompt,
        shots=arguments["shots"],
        sampler=arguments["sampler"],
        seed=arguments["seed"],
        rule=arguments["rule"] or "",
        chat=arguments["chat"],
        dtype=arguments["dtype"] or "",
        device=arguments["device"],
        label_map=dict(arguments["map_label"]),
    )
    return start_model_run(release, settings, split=split, limit=limit, here=True, by=COMMAND_LINE)

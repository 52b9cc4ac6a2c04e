import time
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from adjudicate.models import Release
from adjudicate.releases.reading import find_release
from annotate.activity import COMMAND_LINE, record
from annotate.reading import ReadingOptions
from annotate.reading.arguments import add_file_options, pair
from evaluation.models import Run
from evaluation.prompts.assembling import DEFAULT_SEED, RULES
from evaluation.prompts.storing import save_prompt_file
from evaluation.runs.leaderboard import percent
from evaluation.runs.results import as_json
from evaluation.runs.setups import setup_of
from evaluation.runs.starting import (
    COMMONEST,
    ModelSettings,
    remove_run,
    start_model_run,
    start_predictions_run,
)
from evaluation.scorers import DTYPES
from tercet.base.command import TercetCommand, whole_number
from tercet.errors import TercetError
from tercet.jobs.models import Job
from tercet.jobs.running import run_here

_MODEL_OPTIONS = ("model", "prompt", "shots", "sampler", "seed", "rule", "chat", "dtype", "device")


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
        run = self._start(find_release(name), arguments)
        assert run.job
        record(COMMAND_LINE, f"Scoring {run.name} on {run.release}", project=run.release.project)
        self._reported = time.monotonic()
        try:
            run_here(run.job, watch=self._report)
        except TercetError:
            if not run.job.done:
                remove_run(run)  # the message says it all, and there is nothing to resume
            raise
        run.refresh_from_db()
        assert run.results
        for warning in run.results["warnings"]:
            self.note(warning)
        if json:
            self.print_json(as_json(run))
            return
        metrics, prompt = run.results["metrics"], f"{run.settings['prompt']}, " if run.is_prompted else ""
        self.stdout.write(f"{run.name} on {run.release}, {run.split}: {prompt}{setup_of(run)}")
        if run.details.get("labels", True):
            items, undecided = metrics["accuracy"]["n"], run.results["left_out"]["undecided"]
            self.stdout.write(f"Items       {items:,}, and {undecided:,} undecided left out")
            self.stdout.write(
                f"Accuracy %  {percent(metrics['accuracy'])}\nMacro-F1 %  {percent(metrics['macro_f1'])}"
            )

        if "spearman" in metrics:
            self.stdout.write(
                f"Spearman × 100  {percent(metrics['spearman'])}, over {metrics['spearman']['n']:,} items"
            )

    def _start(self, release: Release, arguments: dict[str, Any]) -> Run:
        scope = {"split": arguments["split"], "limit": arguments["limit"], "here": True}
        if arguments["predictions"]:
            options = ReadingOptions(
                mapping=dict(arguments["map"]), encoding=arguments["encoding"], sheet=arguments["sheet"]
            )
            return start_predictions_run(release, arguments["predictions"], options=options, **scope)
        if arguments["prompt"].lower().endswith((".yaml", ".yml", ".json")):
            arguments["prompt"] = save_prompt_file(release.project, Path(arguments["prompt"]))
        given = {name: arguments[name] for name in _MODEL_OPTIONS if arguments[name] is not None}
        return start_model_run(
            release, ModelSettings(**given, label_map=dict(arguments["map_label"])), **scope
        )

    def _report(self, job: Job) -> None:
        if job.is_open and time.monotonic() - self._reported > 5:
            self._reported = time.monotonic()
            self.note(f"{job.done:,} of {job.total:,} items")

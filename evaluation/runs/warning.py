"""What a reader should know before trusting a run's figures."""

import math
from collections.abc import Iterator

from adjudicate.releases.reading import split_sizes
from evaluation.metrics import Outcome
from evaluation.models import Run
from evaluation.runs.stored_form import LeftOut, Metrics, RunDetails
from tercet.base.text import counted, quote

_IDS_SHOWN = 10


def warnings_about(run: Run, outcomes: list[Outcome], metrics: Metrics, left_out: LeftOut) -> Iterator[str]:
    answers = {outcome.answer for outcome in outcomes if outcome.answer is not None}
    if len(answers) == 1 and len(outcomes) > 1 and run.kind != Run.Kind.COMMONEST:
        heading = run.release.project.task.judged.labels[answers.pop()].heading
        yield f"Every answer is {quote(heading)}, so the accuracy only shows how common that label is."
    if run.split == "train" and len(split_sizes(run.release)) == 1:
        yield f"All of {run.release} is in the train split, so this is no score on held-out items."
    if run.split == "train" and run.settings.get("shots"):
        yield "The shots come from the split that is scored, though no item is its own shot."
    if left_out["too_long"]:
        limit = run.details["max_tokens"]
        yield f"Left out: {counted(left_out['too_long'], 'item')} longer than the model's {limit:,} tokens."
    if left_out["unsayable"]:
        yield f"Left out: {counted(left_out['unsayable'], 'item')} whose label this model cannot say."
    if run.kind == Run.Kind.PREDICTIONS:
        yield from _too_good(run.details, outcomes, metrics)
        yield from _unmatched_ids(run.details)


def _too_good(details: RunDetails, outcomes: list[Outcome], metrics: Metrics) -> Iterator[str]:
    """No heading shows for certain that a column is a model's, so a perfect file is always doubted."""
    # An export of the gold items alone leaves the others unanswered.
    answered = [outcome for outcome in outcomes if outcome.answer is not None]
    if answered and all(outcome.right for outcome in answered):
        column = quote(details["columns"][0])
        yield f"Every answer is right. Check that the column {column} holds predictions, and not the true labels."
    if "spearman" in metrics and math.isclose(metrics["spearman"]["value"] or 0, 1):
        column = quote(details["columns"][-1])
        yield (
            "The correlation is perfect. "
            f"Check that the column {column} holds predictions, and not the true scores."
        )


def _unmatched_ids(details: RunDetails) -> Iterator[str]:
    if missing := details.get("missing_ids"):
        fate = "counted as wrong" if details.get("labels") else "left out"
        yield f"{counted(len(missing), 'id')} with no prediction, {fate}: {_first_few(missing)}"
    if unknown := details.get("unknown_ids"):
        yield f"{counted(len(unknown), 'id')} not in this split, ignored: {_first_few(unknown)}"


def _first_few(ids: list[str]) -> str:
    ending = ", …" if len(ids) > _IDS_SHOWN else "."
    return ", ".join(ids[:_IDS_SHOWN]) + ending

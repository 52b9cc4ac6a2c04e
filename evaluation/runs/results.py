"""What a run's predictions come to."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from adjudicate.releases.reading import split_sizes
from adjudicate.snapshots import ItemSnapshot
from adjudicate.stored_form import from_stored
from adjudicate.summary import summarise
from annotate.tasks import Task
from evaluation.metrics import Comparison, Outcome, compare, confusion, measure, spearman
from evaluation.models import Prediction, Run
from evaluation.prompts.assembling import RULES, choose
from tercet.base.text import counted, quote
from tercet.errors import TercetError

_SOURCES_SHOWN = 30


class Scored(NamedTuple):
    entry: ItemSnapshot
    prediction: Prediction

    def outcome(self, task: Task) -> Outcome:
        assert self.prediction.truth is not None
        return Outcome(self.entry.fields[task.fields[0].name], self.prediction.truth, self.prediction.label)


def in_release_order(run: Run) -> QuerySet[Prediction]:
    return run.predictions.select_related("item").order_by("item__number")


def scored_items(run: Run) -> Iterator[Scored]:
    for prediction in in_release_order(run).iterator(2000):
        yield Scored(from_stored(prediction.item.entry)._replace(votes=()), prediction)


def work_out(run: Run) -> dict[str, Any]:
    task = run.release.project.task.judged
    everything = list(scored_items(run))
    judged = [item for item in everything if item.prediction.truth is not None]
    left_out = Counter(_why_left_out(run, item) for item in everything if item.prediction.truth is None)
    if left_out["too_long"] == len(everything):
        limit = run.details["max_tokens"]
        raise TercetError(
            f"Every prompt is longer than the {limit:,} tokens that this model takes. Use fewer shots."
        )
    outcomes = [item.outcome(task) for item in judged]
    agreement = summarise(
        Counter(item.entry.group for item in everything), task=run.release.project.task
    ).agreement
    metrics = _measured(outcomes, task)
    if run.details.get("scores"):
        metrics |= _correlation(everything, task)
    return {
        "metrics": metrics,
        "left_out": {why: left_out[why] for why in ("undecided", "unsayable", "too_long")},
        "by_status": _broken_down(judged, task, lambda item: item.entry.verdict.status.value),
        "by_source": _broken_down(judged, task, lambda item: item.entry.source),
        "by_label": _broken_down(judged, task, lambda item: task.label_names[item.outcome(task).truth]),
        "by_rule": [[rule, _by_rule(run, judged, rule)] for rule in RULES] if run.is_prompted else [],
        "confusion": confusion(outcomes, labels=len(task.labels)),
        "annotators": {name: agreement[name].as_json() for name in ("observed", "fleiss_kappa")},
        "warnings": list(_warnings(run, outcomes, metrics, left_out)),
    }


def compare_runs(first: Run, second: Run) -> Comparison:
    """Over the items that both were judged on."""
    task = first.release.project.task.judged
    a, b = (
        {
            item.prediction.item_id: item.outcome(task)
            for item in scored_items(run)
            if item.prediction.truth is not None
        }
        for run in (first, second)
    )
    if not (shared := [pk for pk in a if pk in b]):
        raise TercetError("These runs have no item in common. Compare runs on one split of one release.")
    return compare([a[pk] for pk in shared], [b[pk] for pk in shared])


def as_json(run: Run) -> dict[str, Any]:
    """A finished run, as `score --json` prints it."""
    return run_json(run) | {"items": answers_json(run, in_release_order(run).iterator(2000))}


def run_json(run: Run) -> dict[str, Any]:
    return {
        "release": str(run.release),
        "checksum": run.release.checksum,
        "name": run.name,
        "split": run.split,
        "settings": shown_settings(run),
        "details": run.details,
        "labels": run.release.project.task.judged.label_names,
        **(run.results or {}),
        "scoring_seconds": run.scoring_seconds,
    }


def answers_json(run: Run, predictions: Iterable[Prediction]) -> list[dict[str, Any]]:
    names = run.release.project.task.judged.label_names
    return [
        {
            "id": from_stored(prediction.item.entry).id,
            "prediction": None if prediction.label is None else names[prediction.label],
            "loglikelihoods": prediction.scores or [],
        }
        for prediction in predictions
    ]


def shown_settings(run: Run) -> dict[str, Any]:
    """Those that had a bearing on the run."""
    bearing = (
        ("prompt", "definition", "shots", "sampler", "seed", "rule", "chat")
        if run.is_prompted
        else ("label_map",)
    )
    return {name: run.settings[name] for name in bearing if name in run.settings}


def _measured(outcomes: list[Outcome], task: Task) -> dict[str, Any]:
    return {name: figure.as_json() for name, figure in measure(outcomes, labels=len(task.labels)).items()}


def _correlation(items: list[Scored], task: Task) -> dict[str, Any]:
    rows = [
        (entry.fields[task.fields[0].name], entry.score, prediction.score)
        for entry, prediction in items
        if entry.score is not None and prediction.score is not None
    ]
    return {"spearman": spearman(rows).as_json()}


def _broken_down(judged: list[Scored], task: Task, part_of: Callable[[Scored], str]) -> list[list[Any]]:
    parts = defaultdict(list)
    for item in judged:
        parts[part_of(item)].append(item.outcome(task))
    largest = sorted(parts, key=lambda name: -len(parts[name]))[:_SOURCES_SHOWN]
    return [[name, _measured(parts[name], task)] for name in sorted(largest)]


def _by_rule(run: Run, judged: list[Scored], rule: str) -> dict[str, Any]:
    task = run.release.project.task.judged
    choices = [run.settings["definition"]["choices"][name] for name in task.label_names]
    outcomes = [
        item.outcome(task)._replace(
            answer=choose(
                rule,
                scores=item.prediction.scores or [],
                tokens=item.prediction.tokens or [],
                choices=choices,
            )
        )
        for item in judged
    ]
    return _measured(outcomes, task)


def _why_left_out(run: Run, item: Scored) -> str:
    if run.kind == Run.Kind.MODEL and item.prediction.scores is None:
        return "too_long"
    if not run.details.get("labels", True):
        return "only scored"
    return "undecided" if item.entry.verdict.label is None else "unsayable"


def _too_good(run: Run, outcomes: list[Outcome], metrics: dict[str, Any]) -> Iterator[str]:
    """No heading shows for certain that a column is a model's, so a perfect file is always doubted."""
    columns = run.details["columns"]  # of the labels, and then of the scores
    # An export of the gold items alone leaves the others unanswered.
    answered = [outcome for outcome in outcomes if outcome.answer is not None]
    if answered and all(outcome.right for outcome in answered):
        column = quote(columns[0])
        yield f"Every answer is right. Check that the column {column} holds predictions, and not the true labels."
    if "spearman" in metrics and math.isclose(metrics["spearman"]["value"] or 0, 1):
        column = quote(columns[-1])
        yield f"The correlation is perfect. Check that the column {column} holds predictions, and not the true scores."


def _warnings(
    run: Run, outcomes: list[Outcome], metrics: dict[str, Any], left_out: Counter[str]
) -> Iterator[str]:
    answers = {outcome.answer for outcome in outcomes} - {None}
    if len(answers) == 1 and len(outcomes) > 1 and run.kind != Run.Kind.COMMONEST:
        label = run.release.project.task.judged.labels[answers.pop() or 0].heading
        yield f"Every answer is {quote(label)}, so the accuracy only shows how common that label is."
    if run.split == "train" and len(split_sizes(run.release)) == 1:
        yield f"All of {run.release} is in the train split, so this is no score on held-out items."
    if run.split == "train" and run.settings.get("shots"):
        yield "The shots come from the split that is scored, though no item is its own shot."
    if run.kind == Run.Kind.PREDICTIONS:
        yield from _too_good(run, outcomes, metrics)
    if left_out["too_long"]:
        limit = run.details["max_tokens"]
        yield f"Left out: {counted(left_out['too_long'], 'item')} longer than the model's {limit:,} tokens."
    if left_out["unsayable"]:
        yield f"Left out: {counted(left_out['unsayable'], 'item')} whose label this model cannot say."
    for kind, told in (
        (
            "missing_ids",
            "with no prediction, " + ("counted as wrong" if run.details.get("labels") else "left out"),
        ),
        ("unknown_ids", "not in this split, ignored"),
    ):
        if ids := run.details.get(kind):
            yield f"{counted(len(ids), 'id')} {told}: {', '.join(ids[:10])}{', …' if len(ids) > 10 else '.'}"

"""A run and its answers as JSON, for the command, the API and the download."""

from collections.abc import Iterable
from typing import TypedDict, cast

from django.db.models import QuerySet

from adjudicate.stored_form import from_stored
from evaluation.models import Prediction, Run
from evaluation.runs.stored_form import RunDetails, RunSettings, ShownSettings


class AnswerJson(TypedDict):
    id: str
    prediction: str | None  # the label's name
    loglikelihoods: list[float | None]


class RunJson(TypedDict):
    """A finished run also has the keys of `Results`, before `scoring_seconds`."""

    release: str
    checksum: str
    name: str
    split: str
    settings: ShownSettings
    details: RunDetails
    labels: list[str]
    scoring_seconds: float


class RunWithAnswersJson(RunJson):
    items: list[AnswerJson]


def in_release_order(run: Run) -> QuerySet[Prediction]:
    return run.predictions.select_related("item").order_by("item__number")


def as_json(run: Run) -> RunWithAnswersJson:
    """A finished run, as `score --json` prints it."""
    return {**run_json(run), "items": answers_json(run, in_release_order(run).iterator(2000))}


def run_json(run: Run) -> RunJson:
    described = {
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
    return cast(RunJson, described)


def answers_json(run: Run, predictions: Iterable[Prediction]) -> list[AnswerJson]:
    label_names = run.release.project.task.judged.label_names
    return [
        {
            "id": from_stored(prediction.item.entry).id,
            "prediction": None if prediction.label is None else label_names[prediction.label],
            "loglikelihoods": prediction.scores or [],
        }
        for prediction in predictions
    ]


def shown_settings(run: Run) -> ShownSettings:
    if not run.settings:
        return {}
    settings: RunSettings = run.settings
    if not run.is_prompted:
        return {"label_map": settings["label_map"]}
    return {
        "prompt": settings["prompt"],
        "definition": settings["definition"],
        "shots": settings["shots"],
        "sampler": settings["sampler"],
        "seed": settings["seed"],
        "rule": settings["rule"],
        "chat": settings["chat"],
    }

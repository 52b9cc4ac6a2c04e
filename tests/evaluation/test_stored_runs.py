"""What runs and prompts store, and that a job which the released version queued still runs."""

import json

import pytest

from adjudicate.releases.freezing import make_release
from evaluation.models import Prediction, Run
from evaluation.prompts.storing import checked_prompt, save_prompt
from evaluation.runs.starting import ModelSettings, start_model_run, start_predictions_run
from tercet.jobs import control
from tercet.jobs.models import LOCAL
from tests.evaluation.models.tiny import save_tiny_causal
from tests.evaluation.runs import finish
from tests.support import import_rows, pairs, write_jsonl

CHOICES = {"Entailment": "a", "Neutral": "b", "Contradiction": "c", "Other": "d"}
TEMPLATE = "{{premise}} {{hypothesis}}"
PROMPT = {"language": "", "description": "", "template": TEMPLATE, "choices": CHOICES, "rule": "sum"}


@pytest.fixture
def release(project):
    """Every item is Neutral."""
    for split in ("train", "test"):
        import_rows(project, pairs(2, premise=split + " {}.", votes=["n", "n"]), split=split)
    return make_release(project).release


def item_pks(release, split):
    return list(release.items.filter(split=split).order_by("number").values_list("pk", flat=True))


def released_settings(*, model, shot):
    return {
        "model": model,
        "prompt": "mine",
        "shots": 1,
        "sampler": "first",
        "seed": 1234,
        "rule": "sum",
        "chat": False,
        "dtype": "",
        "device": "",
        "label_map": {},
        "trusted": True,
        "definition": PROMPT,
        "shared_shots": [shot],
    }


def queued(release, *, parts=(), **stored):
    run = Run.objects.create(release=release, name="Old", split="test", **stored)
    scope = release.project.scope
    run.job = control.start(
        "score", scope=scope, title="Old", params={"run": run.pk}, queue=LOCAL, parts=parts
    )
    run.save()
    return run


def test_a_prompt_and_a_models_run_are_stored_under_the_released_keys(project, release):
    save_prompt(project, "mine", checked_prompt(project, template=TEMPLATE, choices=CHOICES))
    assert json.loads(project.prompts.get().definition) == PROMPT
    start_model_run(release, ModelSettings(model="some/model", prompt="mine", shots=1), here=True)
    run = Run.objects.get()
    shot = item_pks(release, "train")[0]
    assert run.settings == released_settings(model="some/model", shot=shot)
    assert run.job.params == {"run": run.pk}
    assert run.job.parts.get(last=False).params == {
        "items": item_pks(release, "test"),
        "shots": [[shot], [shot]],
    }


def test_a_files_run_is_stored_under_the_released_keys(release, tmp_path):
    rows = [{"id": "3", "pred": "Other"}, {"id": "x", "pred": "Other"}]
    run = start_predictions_run(release, write_jsonl(tmp_path / "answers.jsonl", rows), here=True)
    finish(run)
    assert run.details == {
        "columns": ["pred"],
        "missing_ids": ["4"],
        "unknown_ids": ["x"],
        "scores": False,
        "labels": True,
    }
    breakdowns = {"by_status", "by_source", "by_label", "by_rule"}
    assert set(run.results) == {"metrics", "left_out", "confusion", "annotators", "warnings", *breakdowns}
    assert run.results["left_out"] == {"undecided": 0, "unsayable": 0, "too_long": 0}
    assert run.results["by_label"] == [["Neutral", run.results["metrics"]]]


@pytest.mark.parametrize(
    ("kind", "details"),
    [
        ("commonest", {"counted_in": "train"}),
        (
            "predictions",
            {"columns": ["pred"], "missing_ids": [], "unknown_ids": [], "scores": False, "labels": True},
        ),
    ],
)
def test_a_run_with_no_model_that_the_released_version_queued_is_finished(release, kind, details):
    run = queued(release, kind=kind, details=details)
    right, wrong = item_pks(release, "test")
    Prediction.objects.create(run=run, item_id=right, label=1, truth=1)
    Prediction.objects.create(run=run, item_id=wrong, label=0, truth=1)
    assert finish(run)["metrics"]["accuracy"]["value"] == 0.5


@pytest.mark.heavy("models")
@pytest.mark.sqlite_only
def test_a_models_run_that_the_released_version_queued_is_finished(release, tmp_path):
    shot = item_pks(release, "train")[0]
    settings = released_settings(model=save_tiny_causal(tmp_path), shot=shot)
    chunk = {"items": item_pks(release, "test"), "shots": [[shot], [shot]]}
    result = finish(queued(release, kind="model", settings=settings, parts=[chunk]))
    assert [len(item["loglikelihoods"]) for item in result["items"]] == [4, 4]
    assert list(result["details"]) == [
        "revision",
        "dtype",
        "device",
        "max_tokens",
        "versions",
        "method",
        "kind",
    ]

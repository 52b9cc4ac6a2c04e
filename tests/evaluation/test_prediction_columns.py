"""Predictions that were added to an export, whose own labels are the truth."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from adjudicate.exports.writing import export
from adjudicate.releases.freezing import make_release
from annotate.projects import create_project
from annotate.reading import ReadError, ReadingOptions
from annotate.tasks import load_task
from evaluation.models import Run
from evaluation.runs.starting import start_predictions_run
from tercet.base import datafolder
from tercet.exporting.datasets import gather
from tercet.jobs.running import run_here
from tests.support import import_rows, pairs, write_jsonl

UPLOAD = "/projects/pairs/releases/1/models/upload/"
TRUTH = ["Entailment", "Neutral", "Contradiction", "Other"]
HALF_RIGHT = ["Entailment", "Neutral", "Other", ""]
MOSTLY_LABELS = ["Entailment", "Neutral", "Other", "I cannot say"]
THREE_RIGHT = [0, 0, 0, 1]
ONE_SWAP = [0.1, 0.4, 0.3, 0.9]  # Spearman's correlation is 1 - 6 × 2 / (4 × 15) = 0.8


@pytest.fixture
def release(project):
    rows = [row | {"votes": [label] * 3} for row, label in zip(pairs(4, author=None), TRUTH, strict=True)]
    import_rows(project, rows)
    return make_release(project).release


@pytest.fixture
def graded(db):
    """Its true labels are 0, 0, 1, 1, and its true scores 1, 2, 3, 4."""
    project = create_project(slug="graded", task=load_task("wic-graded"))
    texts = {"lemma": "key", "sentence2": "A key."}
    import_rows(project, [texts | {"sentence1": f"The key {n}.", "votes": [n, n]} for n in (1, 2, 3, 4)])
    return make_release(project).release


def export_with(release, folder, *, keep=None, **added):
    export(gather(release.project, release), folder / "gold.jsonl")
    rows = [json.loads(line) for line in (folder / "gold.jsonl").read_bytes().splitlines()]
    rows = [
        {name: row[name] for name in keep or row} | {name: values[n] for name, values in added.items()}
        for n, row in enumerate(rows)
    ]
    return write_jsonl(folder / "answers.jsonl", rows)


def scored(release, path, **mapping):
    run = start_predictions_run(release, path, options=ReadingOptions(mapping=mapping), here=True)
    run_here(run.job)
    run.refresh_from_db()
    return run


def as_upload(path):
    return SimpleUploadedFile(path.name, path.read_bytes())


@pytest.mark.parametrize("keep", [None, ["id", "Label"]], ids=["whole", "trimmed"])
@pytest.mark.parametrize(
    "added",
    [
        {"gpt": MOSTLY_LABELS},
        {"gpt": ["It follows.", "Maybe", "No way", "?"]},
        {"gpt": [0, 1, 2, 2]},
        {"gpt": [None] * 4},
        {"label": [None] * 4},
        {"gpt": MOSTLY_LABELS, "llama": MOSTLY_LABELS},
    ],
    ids=["a quarter", "no label", "numbers", "empty", "empty namesake", "several"],
)
def test_label_is_not_scored_beside_a_column_of_any_content(release, tmp_path, keep, added):
    named = " or ".join(f'"{name}"' for name in ["Label", *added])
    with pytest.raises(
        ReadError, match=f"could be in {named}. Say which column to score. Option: --map label="
    ):
        scored(release, export_with(release, tmp_path, keep=keep, **added))
    assert not Run.objects.exists()


@pytest.mark.parametrize(
    "added",
    [{"label": HALF_RIGHT, "confidence": [0.9, 0.8, 0.7, 0.6]}, {"prediction": HALF_RIGHT, "Label": TRUTH}],
)
def test_a_plain_file_needs_no_question(release, tmp_path, added):
    run = scored(release, export_with(release, tmp_path, keep=["id"], **added))
    assert run.results["metrics"]["accuracy"]["value"] == 0.5


@pytest.mark.parametrize(
    ("keep", "added"),
    [
        (["id", "Premise", "Hypothesis"], {"confidence": [0.9, 0.8, 0.7, 0.6]}),
        (["id"], {"prob_entailment": [0.9, 0.1, 0, 1], "prob_neutral": [0.1, 0.9, 1, 0]}),
        (["id"], {"entropy": ["0,5", "1", "0.25", "1e-3"]}),
        (["id"], {"milliseconds": [310, 295, 1200, 87]}),
        (["id"], {"model": ["gpt-4"] * 4}),
        (["id"], {"gold": TRUTH}),
        (["id"], {"explanation": ["It follows.", "Maybe", "No way", "?"]}),
    ],
    ids=["confidence", "probabilities", "decimals", "large numbers", "one name", "gold", "explanation"],
)
def test_a_column_that_cannot_hold_a_models_labels_is_no_rival(release, tmp_path, keep, added):
    run = scored(release, export_with(release, tmp_path, keep=keep, label=HALF_RIGHT, **added))
    assert run.results["metrics"]["accuracy"]["value"] == 0.5


@pytest.mark.parametrize("added", [{"gpt": ["Neutral"] * 4}, {"confidence": [*MOSTLY_LABELS[:3], "Other"]}])
def test_a_column_of_labels_is_a_rival_whatever_it_is_called(release, tmp_path, added):
    with pytest.raises(ReadError, match="Say which column to score"):
        scored(release, export_with(release, tmp_path, keep=["id", "Label"], **added))


def test_an_export_scored_as_it_came_is_not_passed_in_silence(release, tmp_path):
    (warning,) = scored(release, export_with(release, tmp_path)).results["warnings"]
    assert 'Every answer is right. Check that the column "Label" holds predictions' in warning


def test_an_answer_that_is_no_label_is_refused_with_what_to_do(release, tmp_path):
    with pytest.raises(
        ReadError, match=r'row 4, column "gpt": "I cannot say" .* empty cell counts as a wrong'
    ):
        scored(release, export_with(release, tmp_path, gpt=MOSTLY_LABELS), label="gpt")


def test_the_browser_keeps_the_file_while_it_asks(release, lead, tmp_path):
    waiting = set(datafolder.folder("uploads").iterdir())
    path = export_with(release, tmp_path, gpt=HALF_RIGHT, llama=MOSTLY_LABELS)
    page = lead.post(UPLOAD, {"file": as_upload(path), "split": "test", "name": "Mine"}).text
    assert re.findall(r'type="radio" name="column" value="(\w+)"', page) == ["Label", "gpt", "llama"]
    assert " checked" not in page
    answer = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)) | {"column": "gpt"}
    lead.post(UPLOAD, answer)
    assert "Upload it again" in lead.post(UPLOAD, answer).text
    run = Run.objects.get()
    assert (run.name, run.results["metrics"]["accuracy"]["value"]) == ("Mine", 0.5)
    assert set(datafolder.folder("uploads").iterdir()) <= waiting


def test_the_api_asks_too(release, caller, tmp_path):
    api = caller("Robot", "lead").client
    path = export_with(release, tmp_path, gpt=["Entailment", "Neutral", "Other", "-"])
    url = "/api/v1/projects/pairs/predictions/"
    asked = api.post(url, {"file": as_upload(path), "release": 1})
    assert (asked.status_code, "Say which column to score" in asked.text) == (400, True)
    run = api.post(url, {"file": as_upload(path), "release": 1, "map": "label=gpt"}).json()
    assert run["metrics"]["accuracy"]["value"] == 0.5


def test_a_graded_exports_own_scores_are_not_taken_for_the_models(graded, tmp_path):
    release = graded
    path = export_with(release, tmp_path, prediction=[0, 0, 0, 1], similarity=[0.9, 0.7, 0.4, 0.1])
    with pytest.raises(ReadError, match="--map score=COLUMN"):
        scored(release, path)
    metrics = scored(release, path, label="prediction").results["metrics"]
    assert (metrics["accuracy"]["value"], "spearman" in metrics) == (0.75, False)
    path = export_with(release, tmp_path, similarity=[0.9, 0.7, 0.4, 0.1])
    metrics = scored(release, path, score="similarity").results["metrics"]
    assert (metrics["accuracy"]["value"], metrics["spearman"]["value"]) == (None, pytest.approx(-1))


@pytest.mark.parametrize(("heading", "mapping"), [("prediction", {}), ("gpt", {"label": "gpt"})])
def test_a_models_labels_and_scores_are_scored_beside_a_lemma(graded, tmp_path, heading, mapping):
    path = export_with(graded, tmp_path, keep=["id", "lemma"], **{heading: THREE_RIGHT}, score=ONE_SWAP)
    metrics = scored(graded, path, **mapping).results["metrics"]
    assert (metrics["accuracy"]["value"], metrics["spearman"]["value"]) == (0.75, pytest.approx(0.8))


@pytest.mark.parametrize(
    "added",
    [{"answer": TRUTH, "gpt4": HALF_RIGHT}, {"label": HALF_RIGHT, "answer": TRUTH}],
    ids=["gpt4", "label"],
)
def test_answer_may_be_the_truth(release, tmp_path, added):
    named = " or ".join(f'"{name}"' for name in added)
    with pytest.raises(ReadError, match=f"could be in {named}. Say which"):
        scored(release, export_with(release, tmp_path, keep=["id"], **added))


@pytest.mark.parametrize(
    ("keep", "added"),
    [(["id"], {}), (["id"], {"gold_label": TRUTH}), (None, {})],
    ids=["alone", "beside the gold label", "in an export"],
)
def test_answer_is_scored_where_it_has_no_rival(release, tmp_path, keep, added):
    run = scored(release, export_with(release, tmp_path, keep=keep, answer=HALF_RIGHT, **added))
    assert (run.results["metrics"]["accuracy"]["value"], run.details["columns"]) == (0.5, ["answer"])


@pytest.mark.parametrize("answers", [TRUTH, [*TRUTH[:3], ""]], ids=["all", "some"])
@pytest.mark.parametrize("heading", ["answer", "prediction", "gpt"])
def test_perfect_labels_bring_a_warning_under_any_heading(release, tmp_path, heading, answers):
    run = scored(release, export_with(release, tmp_path, keep=["id"], **{heading: answers}), label=heading)
    assert f'Every answer is right. Check that the column "{heading}"' in run.results["warnings"][0]


@pytest.mark.parametrize(
    ("keep", "heading"), [(None, "label"), (["id", "score"], "pred")], ids=["overwritten", "trimmed"]
)
def test_the_true_scores_beside_a_models_labels_bring_the_question(graded, tmp_path, keep, heading):
    path = export_with(graded, tmp_path, keep=keep, **{heading: THREE_RIGHT})
    with pytest.raises(ReadError, match="Say which column to score") as refusal:
        scored(graded, path)
    assert sorted(refusal.value.candidates) == [heading, "score"]


@pytest.mark.parametrize(
    ("keep", "heading"), [(None, "label"), (["id", "score"], "gpt")], ids=["overwritten", "trimmed"]
)
def test_the_true_scores_are_not_scored_beside_labels_that_were_named(graded, tmp_path, keep, heading):
    run = scored(graded, export_with(graded, tmp_path, keep=keep, **{heading: THREE_RIGHT}), label=heading)
    metrics = run.results["metrics"]
    assert (metrics["accuracy"]["value"], "spearman" in metrics) == (0.75, False)
    assert run.details["columns"] == [heading]


def test_an_export_whose_labels_and_scores_are_both_a_models_needs_no_question(graded, tmp_path):
    results = scored(graded, export_with(graded, tmp_path, label=THREE_RIGHT, score=ONE_SWAP)).results
    assert (results["metrics"]["spearman"]["value"], results["warnings"]) == (pytest.approx(0.8), [])


@pytest.mark.parametrize(
    ("added", "mapping"),
    [
        ({"score": [1, 2, 3, 4]}, {}),
        ({"pred": THREE_RIGHT, "score": [0.25, 0.5, 0.75, 1]}, {}),
        ({"pred": THREE_RIGHT, "score": [1, 2, 3, 4]}, {"score": "score"}),
    ],
    ids=["alone", "rescaled", "named"],
)
def test_a_perfect_correlation_brings_a_warning(graded, tmp_path, added, mapping):
    (warning,) = scored(graded, export_with(graded, tmp_path, keep=["id"], **added), **mapping).results[
        "warnings"
    ]
    assert 'The correlation is perfect. Check that the column "score"' in warning

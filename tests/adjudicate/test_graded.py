import pytest

from adjudicate.exports.writing import export
from adjudicate.items.live import project_summary
from adjudicate.releases.freezing import make_release
from annotate.items.importing import import_file
from annotate.projects import create_project
from annotate.tasks import load_task
from evaluation.runs.starting import start_predictions_run
from tercet.exporting.datasets import gather
from tests.evaluation.runs import finish
from tests.support import SHARED, csv_rows, import_rows, words, write_jsonl

GRADES = [(1, 1), (1, 2), (3, 4), (4, 4), (2, 3), (4, 0), (0, 0)]


@pytest.fixture
def project(db):
    return create_project(slug="pairs", task=load_task("wic-graded"))


@pytest.fixture
def graded(project):
    rows = [
        {"lemma": "key", "sentence1": f"A key {n}.", "sentence2": "The key.", "votes": list(v)}
        for n, v in enumerate(GRADES)
    ]
    import_rows(project, rows)
    return project


def test_protocol_twos_rule_labels_and_scores(graded, tmp_path):
    figures = project_summary(graded).as_json()
    assert [figures[status] for status in ("gold", "majority", "undecided")] == [2, 2, 3]
    export(gather(graded), tmp_path / "gold.csv")
    assert [(row["label"], row["score"]) for row in csv_rows(tmp_path / "gold.csv")] == [
        ("0", "1.0"), ("0", "1.5"), ("1", "3.5"), ("1", "4.0"),
        ("Undecided", "2.5"), ("Undecided", ""), ("Undecided", ""),
    ]  # fmt: skip
    again = create_project(slug="again", task=graded.task)
    export(gather(graded), tmp_path / "gold.jsonl")
    import_file(again, tmp_path / "gold.jsonl")
    assert [project_summary(again).as_json()[status] for status in ("gold", "majority", "undecided")] == [
        2,
        2,
        3,
    ]
    export(gather(again), tmp_path / "again.csv")
    assert csv_rows(tmp_path / "again.csv") == csv_rows(tmp_path / "gold.csv")


def test_cannot_decide_is_a_missing_value_for_ordinal_alpha(graded, lead):
    # The five full pairs hold the grades 3, 2, 2 and 3 times, which puts them at ranks 1.5, 4, 6 and 8.5.
    observed = 2 * (2.5**2 + 2.5**2 + 2**2)
    expected = 2 * (2 * 6 * 2.5**2 + 2 * 6 * 4.5**2 + 9 * 7**2 + 4 * 2**2) / 9
    alpha = project_summary(graded).agreement["krippendorff_alpha"]
    assert (alpha.value, alpha.n) == (pytest.approx(1 - observed / expected), 5)
    kappa = project_summary(graded).agreement["fleiss_kappa"]  # two of five agree, and 0.26 would by chance
    assert kappa.value == pytest.approx((0.4 - 0.26) / 0.74)
    assert f"go by alpha, which counts a near miss as less of a miss: {alpha.value:.2f}" in words(
        lead.get("/projects/pairs/")
    )


def test_uploaded_scores_get_spearmans_correlation(graded, lead, tmp_path):
    rows = [
        {"id": number, "score": score} for number, score in enumerate([0.1, 0.2, 0.9, 0.8, "0,5", 0.3], 1)
    ]
    release = make_release(graded).release
    run = start_predictions_run(release, write_jsonl(tmp_path / "scores.jsonl", rows))
    spearman = finish(run)["metrics"]["spearman"]
    assert (spearman["value"], spearman["n"]) == (
        pytest.approx(1 - 6 * 2 / (5 * 24)),
        5,
    )  # two ranks are swapped
    for page in ("releases/1/models/", f"runs/{run.pk}/", "releases/1/models/?download=md"):
        assert "90.0" in lead.get(f"/projects/pairs/{page}").text


@pytest.mark.heavy("the shared data")
def test_wic_itas_example_scores(project):
    import_file(project, SHARED / "wic-ita/test-graded.jsonl")
    run = start_predictions_run(make_release(project).release, SHARED / "wic-ita/predictions-graded.jsonl")
    assert round(finish(run)["metrics"]["spearman"]["value"], 6) == -0.027848

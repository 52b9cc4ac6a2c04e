"""The dashboard's figures and the audit, from a project's own votes."""

import gzip
import json
import random
from xml.etree import ElementTree

import pytest

from adjudicate.dashboard.analysis import analyse
from adjudicate.dashboard.auditing import audit_project
from adjudicate.items import review
from adjudicate.items.live import project_summary, with_verdict
from adjudicate.statistics.audit import Pair, audit
from annotate.items.importing import import_file
from annotate.labelling.voting import cast_vote
from annotate.models import Assignment, Item
from annotate.people.members import add_member
from annotate.projects import create_project
from annotate.reading import ReadingOptions
from annotate.tasks import load_task, parse_task
from tests.adjudicate.cards import card
from tests.support import FIXTURES, SHARED, SNLI, import_rows, pairs, run_jobs, words

needs_data = pytest.mark.heavy("the shared data")


@pytest.fixture
def snli(db):
    project = create_project(slug="snli", task=load_task("nli3"))
    import_file(project, SNLI, options=ReadingOptions(first_votes=True, author_first=True))
    return project


def test_each_chart_has_a_download(project, lead, caller):
    import_file(project, FIXTURES / "votes.csv")
    import_rows(project, pairs(3))
    ann = caller("Ann")
    ann.vote(ann.take(), seconds=3)
    page = lead.get("/projects/pairs/")
    assert "At the pace of the last week" in page.text
    assert "Annotator 1 and Annotator 2 0.66" in words(page)  # 9 of 12 agree, and 38 of 144 would by chance
    for name in ("progress", "sources", "confusions", "pairs"):
        assert ElementTree.fromstring(lead.get(f"/projects/pairs/charts/{name}.svg").text).tag.endswith("svg")


def test_a_dominant_label_is_explained(project, lead):
    import_rows(project, pairs(19, votes=["n", "n"]) + pairs(1, premise="Other.", votes=["e", "n"]))
    assert "100% of the items are Neutral" in words(lead.get("/projects/pairs/"))


def test_a_large_projects_figures_come_from_the_background_with_their_age(project, lead, monkeypatch):
    monkeypatch.setattr("adjudicate.dashboard.findings._AT_ONCE_ITEMS", 5)
    import_file(project, FIXTURES / "votes.csv")
    page = words(lead.get("/projects/pairs/"))
    assert ("being worked out" in page, "All votes 12 items 0.664" in page, "Annotator 1" in page) == (
        True,
        True,
        False,
    )
    run_jobs()
    assert "Annotator 1" in words(lead.get("/projects/pairs/"))
    import_rows(project, pairs(1))
    assert "The other figures are from " in words(lead.get("/projects/pairs/"))


def test_few_items_with_many_votes_are_analysed_in_the_background_too(db, client):
    project = create_project(slug="crowd", task=load_task("nli4"), votes=25)
    import_rows(project, pairs(300, author=None, votes=["n", "e", "c", "o", "n"] * 5))
    client.force_login(add_member(project, name="Lea", role="lead").user)
    assert "being worked out" in words(client.get("/projects/crowd/"))


def test_the_audit_finds_a_planted_word_and_the_card_names_no_author(project, lead, tmp_path):
    chance = random.Random(0)
    rows = []
    for number in range(200):
        label = "enco"[number % 4]
        text = " ".join(chance.choices(["pes", "mačka", "beží", "spí", "doma", "vonku", "dnes", "ráno"], k=6))
        row = {
            "premise": f"Veta {number // 4}.",
            "hypothesis": text + " nikdy" * (label == "c"),
            "author": "CANARY",
        }
        rows.append(row | {"label1": label, "label2": label, "label3": label})
    import_rows(
        project,
        [*rows, rows[0] | {"hypothesis": rows[0]["hypothesis"].upper() + " zase!"}],
        author_first=True,
    )
    lead.post("/projects/pairs/audit/")
    run_jobs()
    page = words(lead.get("/projects/pairs/audit/"))
    for text in (
        "The wording gives labels away",
        "nikdy 100% of 50",
        "CANARY",
        "1 near-duplicate",
        "1 and 201",
    ):
        assert text in page
    written = card(project, tmp_path)
    assert ("| Contradiction | 7.0 | 0% | nikdy |" in written, "CANARY" in written) == (True, False)


@needs_data
def test_snli_slices(snli):
    analysis = analyse(snli)
    assert round(analysis["without_author"]["krippendorff_alpha"]["value"], 6) == 0.625119
    assert project_summary(snli).agreement["observed"].value == pytest.approx(0.7876)
    assert analysis["people"] == []


@needs_data
@pytest.mark.sqlite_only
def test_snli_kappa_by_label_over_five_votes(db):
    project = create_project(slug="five", task=load_task("nli3"), votes=5)
    import_file(project, SNLI)
    kappas = {name: round(figure["value"], 4) for name, figure in analyse(project)["by_label"]}
    assert kappas == {"Contradiction": 0.7594, "Entailment": 0.6826, "Neutral": 0.5684}


@needs_data
@pytest.mark.sqlite_only
def test_adding_votes_four_and_five_to_snlis_disputes_leaves_kappa_alone(snli):
    with gzip.open(SNLI) as file:
        later = {row["pairID"]: row["annotator_labels"][3:] for row in map(json.loads, file)}
    people = [add_member(snli, name=name) for name in ("Fourth", "Fifth")]
    for item in Item.of(snli).filter(with_verdict(snli, "majority", "undecided")):
        item.project = snli
        review.ask_for_more(item, by=None)
        for person, label in zip(people, later[item.key], strict=False):
            cast_vote(Assignment.objects.create(item=item, member=person), label=label)
    summary = project_summary(snli)
    assert summary.votes > 36_200
    assert (round(summary.agreement["fleiss_kappa"].value, 6), summary.agreement["fleiss_kappa"].n) == (
        0.681381,
        10_000,
    )
    assert round(analyse(snli)["without_author"]["krippendorff_alpha"]["value"], 6) == 0.625119


@needs_data
def test_the_nyu_set_with_named_voters(db):
    task = parse_task(b"name: nyu\nvotes: 5\nfields: [premise, hypothesis]\nlabels: [e, n, c, x]")
    project = create_project(slug="nyu", task=task)
    import_file(project, SHARED / "nyu-nli/base_wiki_test.jsonl", options=ReadingOptions(author_first=True))
    figures = project_summary(project).as_json()
    assert (figures["gold"], figures["majority"]) == (48, 186)
    assert [round(figure["value"], 6) for figure in figures["agreement"].values()][:2] == [0.389793, 0.390315]
    assert sum(person["votes"] for person in analyse(project)["people"]) == 234 * 5 - 3  # three name no voter


@needs_data
@pytest.mark.sqlite_only
def test_snlis_hypotheses_give_their_labels_away_until_they_are_shuffled(snli, monkeypatch):
    seen = []
    monkeypatch.setattr(
        "adjudicate.dashboard.auditing.audit", lambda items: (seen.extend(items), audit(items))[1]
    )
    found = audit_project(snli).data
    assert (found["accuracy"] >= 0.55, round(found["commonest"], 3)) == (True, 0.337)
    assert "sleeping" in [word["word"] for word in found["labels"][0]["words"]]
    labels = random.Random(0).sample([pair.label for pair in seen], len(seen))
    shuffled = audit([Pair(*pair[:3], label) for pair, label in zip(seen, labels, strict=True)])
    assert (shuffled["accuracy"], shuffled["above_chance"]) == (pytest.approx(1 / 3, abs=0.015), False)

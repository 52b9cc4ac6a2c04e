"""Each thing that a lead or reviewer does writes one entry in the activity log, however they ask for it."""

import io

import pytest
from django.core.management import call_command

from adjudicate.releases.freezing import make_release
from annotate.models import Activity, Item
from tests.support import import_rows, pairs, run_jobs

PAGES = "/projects/pairs"
API = "/api/v1/projects/pairs"


@pytest.fixture(autouse=True)
def items(project):
    """An undecided item with the id 1, and then three gold ones."""
    import_rows(project, pairs(1, premise="Disputed.", votes=["e", "c"]) + pairs(3, votes=["n", "n"]))


@pytest.fixture
def robot(caller):
    client = caller("Robot", "lead").client
    return lambda route, **body: client.post(f"{API}/{route}/", body, content_type="application/json")


def command(*arguments):
    call_command(*map(str, arguments), stdout=io.StringIO(), stderr=io.StringIO())


def logged(project, action):
    """Who the entries that the action wrote are by, with their texts. The command line is nobody."""
    before = list(Activity.objects.values_list("pk", flat=True))
    action()
    run_jobs()
    entries = Activity.objects.exclude(pk__in=before).order_by("pk")
    assert all(entry.project == project for entry in entries)
    return list(entries.values_list("member__name", "text"))


@pytest.mark.parametrize(
    ("action", "text"),
    [
        ("rule", "Item 1: ruled."),
        ("accept", "Item 1: left as it is."),
        ("more", "Item 1: queued for 2 more blind votes."),
        ("exclude", "Item 1: excluded."),
        ("include", "Item 1: brought back."),
        ("example", "Item 1: added to the manual."),
    ],
)
def test_a_reviewers_action(project, log_in, action, text):
    rita = log_in("Rita", "reviewer")
    log_in("Ann")
    log_in("Bob")
    if action == "include":
        rita.post(f"{PAGES}/items/1/review/", {"action": "exclude"})
    form = {"action": action, "label": "Neutral", "reason": "Surely."}
    assert logged(project, lambda: rita.post(f"{PAGES}/items/1/review/", form)) == [("Rita", text)]


def test_a_correction(project, lead):
    form = {"field_premise": "Corrected.", "field_hypothesis": "Too."}
    entries = logged(project, lambda: lead.post(f"{PAGES}/items/1/correct/", form))
    assert entries == [("Lea", "Item 1: replaced by item 5.")]


@pytest.mark.parametrize("setting", ["on", "off"])
def test_automatic_extra_votes(project, lead, log_in, setting):
    log_in("Ann")
    log_in("Bob")
    entries = logged(project, lambda: lead.post(f"{PAGES}/review/", {"automatic": setting}))
    assert entries == [("Lea", f"Turned automatic extra votes {setting}")]
    assert Item.objects.get(number=1).wanted == {"on": 5, "off": 3}[setting]


def test_a_release(project, lead, robot):
    text = "Making a release"
    assert logged(project, lambda: lead.post(f"{PAGES}/releases/", {"splits": ""})) == [("Lea", text)]
    assert logged(project, lambda: robot("releases")) == [("Robot", text)]
    assert logged(project, lambda: command("release", "pairs")) == [(None, text)]


def test_a_preview_writes_none(project, lead, robot):
    def preview():
        assert "?preview=" in lead.post(f"{PAGES}/releases/", {"preview": "only"}).url
        assert robot("releases", dry_run=True).json()["result"]["splits"] == {"test": 4}
        command("release", "pairs", "--dry-run")

    assert logged(project, preview) == []


def test_an_audit(project, lead):
    assert logged(project, lambda: lead.post(f"{PAGES}/audit/")) == [("Lea", "Auditing")]
    assert logged(project, lambda: command("audit", "pairs")) == [(None, "Auditing")]


def test_the_cards_texts(project, lead):
    text = "Saved the card's texts"
    form = {"card": "", "licence": "mit"}
    assert logged(project, lambda: lead.post(f"{PAGES}/export/", form)) == [("Lea", text)]
    assert logged(project, lambda: command("card", "pairs", "--licence", "mit")) == [(None, text)]
    assert logged(project, lambda: command("card", "pairs")) == []


def test_an_export(project, lead, robot, tmp_path):
    make_release(project)
    text = "Exporting pairs-1-votes.jsonl"
    form = {"release": 1, "format": "votes", "ending": ".jsonl"}
    assert logged(project, lambda: lead.post(f"{PAGES}/export/", form)) == [("Lea", text)]
    assert logged(project, lambda: robot("exports", release=1, format="votes", type="jsonl")) == [
        ("Robot", text)
    ]
    to_file = ("export", "pairs@1", "--format", "votes", "-o", tmp_path / "mine.jsonl")
    assert logged(project, lambda: command(*to_file)) == [(None, text)]
    to_folder = ("export", "pairs", "--format", "lm-eval", "-o", tmp_path / "tasks.v2")
    assert logged(project, lambda: command(*to_folder)) == [(None, "Exporting pairs-lm-eval")]


@pytest.mark.parametrize("long_from", [1, 1000])
def test_the_one_click_gold_file(project, lead, monkeypatch, long_from):
    monkeypatch.setattr("adjudicate.jobs.LONG_ITEMS", long_from)
    assert logged(project, lambda: lead.get(f"{PAGES}/gold.csv")) == [("Lea", "Exporting pairs-gold.csv")]


def test_what_is_refused_or_fails_writes_none(project, lead, robot, monkeypatch):
    monkeypatch.setattr("adjudicate.jobs.LONG_ITEMS", 1)

    def fail():
        lead.post(f"{PAGES}/items/1/review/", {"action": "rule", "label": "Neutral", "reason": ""})
        lead.post(f"{PAGES}/export/", {"card": "", "licence": "<none>"})
        assert robot("releases").status_code == 202
        assert robot("exports", format="hf").status_code == 202
        lead.post(f"{PAGES}/audit/")
        Item.objects.update(excluded=True)  # so the three jobs find nothing to work on

    assert logged(project, fail) == []

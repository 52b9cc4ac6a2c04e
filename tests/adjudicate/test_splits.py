"""No premise is in two splits, and no split is fixed unseen or empty."""

import json
import re

import pytest

from adjudicate.exports.writing import export
from adjudicate.items import review
from adjudicate.models import Release
from adjudicate.releases.freezing import make_release
from adjudicate.releases.reading import split_sizes
from annotate.items.importing import import_file
from annotate.models import Item
from tercet.errors import TercetError
from tercet.exporting.datasets import gather
from tests.support import FIXTURES, import_rows, pairs, words, write_jsonl

HALVES = [("train", 0.5), ("test", 0.5)]
PAGE = "/projects/pairs/releases/"


def finished(count, **columns):
    return pairs(count, votes=["n", "n"], **columns)


def splits_by_premise(project, tmp_path, release=None):
    notes = export(gather(project, release), tmp_path / "gold.jsonl")
    splits = {}
    for row in map(json.loads, (tmp_path / "gold.jsonl").read_text().splitlines()):
        splits.setdefault(row["Premise"].lower(), set()).add(row["split"])
    return splits, " ".join(notes)


def test_shares_that_would_leave_a_split_empty_are_refused(project):
    import_file(project, FIXTURES / "votes.csv")
    with pytest.raises(TercetError, match=r"would leave validation and test empty.*12 train"):
        make_release(project, shares=[("train", 0.8), ("validation", 0.1), ("test", 0.1)])
    assert (Release.objects.count(), set(Item.objects.values_list("split", "frozen_in"))) == (0, {("", None)})


def test_the_page_shows_the_split_before_it_is_fixed(project, lead):
    import_rows(project, finished(10))
    button = dict(re.findall(r'<button class="primary" name="(\w+)" value="(\w+)">', lead.get(PAGE).text))
    page = lead.post(PAGE, {"splits": "train 80%, test 20%", **button}, follow=True)
    assert not Release.objects.exists()
    assert "train 8 80% test 2 20%" in words(page)
    lead.post(PAGE, dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text)))
    assert split_sizes(Release.objects.get()) == {"train": 8, "test": 2}


def test_the_api_has_a_dry_run(project, lead):
    import_rows(project, finished(10))
    body = {"splits": "train=70,test=30", "dry_run": True}
    job = lead.post("/api/v1/projects/pairs/releases/", body, content_type="application/json").json()
    assert (job["result"]["splits"], Release.objects.count()) == ({"train": 7, "test": 3}, 0)


def test_a_new_item_follows_its_premise_in_a_live_export(project, tmp_path):
    import_rows(project, finished(6))
    make_release(project, shares=HALVES)
    before, _ = splits_by_premise(project, tmp_path)
    import_rows(project, finished(6, premise="PREMISE {}.", hypothesis="Another {}."))
    assert splits_by_premise(project, tmp_path)[0] == before


def test_an_item_follows_a_premise_that_was_imported_with_a_split(project, tmp_path):
    import_rows(project, finished(1), split="train")
    import_rows(project, finished(2, hypothesis="Another {}."))
    expected = {"premise 0.": {"train"}, "premise 1.": {"test"}}
    assert splits_by_premise(project, tmp_path)[0] == expected
    assert splits_by_premise(project, tmp_path, make_release(project).release)[0] == expected


def test_a_pending_item_keeps_its_premise_in_its_split(project, caller, tmp_path):
    import_rows(project, pairs(4, hypothesis="Pending {}.", votes=["n"]), split="train")
    import_rows(project, finished(8))
    make_release(project, shares=HALVES)
    caller("Ann").drain()
    splits, _ = splits_by_premise(project, tmp_path)
    assert [splits[f"premise {n}."] for n in range(8)] == [{"train"}] * 4 + [{"test"}] * 4


def test_a_corrected_premise_joins_the_split_that_it_is_in(project, lead, caller, tmp_path):
    import_rows(project, finished(1, premise="Premise 0,"), split="test")
    import_rows(project, finished(1, hypothesis="Another."), split="train")
    fields = {"premise": "Premise 0.", "hypothesis": "Hypothesis 0."}
    review.correct(Item.objects.get(number=1), fields=fields, by=lead.member)
    caller("Ann").drain(), caller("Ben").drain()
    assert splits_by_premise(project, tmp_path)[0] == {"premise 0.": {"train"}}


def test_a_premise_that_the_files_divide_is_reported_in_every_export(project, tmp_path):
    import_rows(project, finished(1), split="train")
    import_rows(project, finished(1, hypothesis="Another."), split="test")
    for release in (None, make_release(project).release):
        assert "in more than one split" in splits_by_premise(project, tmp_path, release)[1]


def test_a_file_cannot_contradict_a_split_that_a_release_assigned(project):
    import_rows(project, finished(2))
    make_release(project, shares=HALVES)
    with pytest.raises(TercetError, match="A release has put this premise in train, for good"):
        import_rows(project, finished(2, hypothesis="Another {}."), split="test")


def test_a_file_that_divides_or_moves_a_premise_is_warned_of(project):
    import_rows(project, finished(1), split="test")
    import_rows(project, finished(1, premise="Premise 1."))
    make_release(project)
    report, _ = import_rows(project, finished(2, hypothesis="Another {}."), split="train")
    assert [warning.text for warning in report.warnings] == [
        "The project has this premise in test, so it will be in two splits.",
        "Released items with this premise will move from test to train.",
    ]


def test_the_preview_says_how_many_released_items_would_move(project, lead):
    import_rows(project, finished(10))
    make_release(project)
    page = lead.post(PAGE, {"splits": "train=70,test=30", "preview": "only"}, follow=True)
    assert "7 items would be in another split than in the last release" in words(page)


def test_a_file_adjudicated_with_no_project_keeps_a_premise_together(site):
    rows = finished(1, split="train") + finished(1, hypothesis="Another.", split="")
    site.run("adjudicate", write_jsonl(site.folder / "in.jsonl", rows), "--task", "nli4", "-o", "out.jsonl")
    assert [json.loads(line)["split"] for line in (site.folder / "out.jsonl").open()] == ["train", "train"]

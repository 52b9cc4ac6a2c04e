"""An export of votes, imported again."""

import csv
import json

import pytest

from adjudicate.exports.writing import export
from adjudicate.items.live import project_summary
from adjudicate.releases.freezing import make_release
from adjudicate.snapshots import imported_snapshots
from adjudicate.summary import summarise_records
from annotate.items.importing import import_file
from annotate.models import Item, Slot
from annotate.people.setting_aside import set_aside
from annotate.projects import create_project
from annotate.reading import ReadError, ReadingOptions, read_items
from annotate.tasks import load_task
from tercet.exporting.datasets import gather
from tests.support import csv_rows, import_rows, pairs, write_jsonl

NLI4 = load_task("nli4")
HEADER = "id,split,source,premise,hypothesis,voter,label,by_author,counted,time,seconds,manual_version"


@pytest.fixture
def topped_up(project, caller):
    """Item 1 has e, e, e. Item 2 has e, n, c, and two extra votes for n."""
    project.tops_up = True
    project.save()
    rows = pairs(2, author="e", annotator1="e", annotator2="e")
    rows[1] |= {"annotator1": "n", "annotator2": "c"}
    people = [caller("Ada"), caller("Ben")]
    import_rows(project, rows)
    for person in people:
        assert person.drain("Neutral") == ["Premise 1."]
    return project


def votes_file(project, path, release=None):
    export(gather(project, release, format="votes"), path, format="votes")
    return path


def imported(path, votes=3, **options):
    copy = create_project(slug="copy", task=NLI4, votes=votes)
    return copy, import_file(copy, path, options=ReadingOptions(**options)).report


def states(project):
    items = Item.of(project).order_by("key")
    return list(items.values_list("key", "wanted", "extra", "counted", "tally", "first_tally"))


def rewritten(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_extra_votes_come_back_as_extra_votes(topped_up, tmp_path, ending):
    path = votes_file(topped_up, tmp_path / f"votes{ending}", make_release(topped_up).release)
    copy, report = imported(path)
    assert states(copy) == [("1", 3, 0, 3, "3,0,0,0", ""), ("2", 5, 2, 5, "1,3,1,0", "1,1,1,0")]
    assert (report.complete, report.warnings, Slot.objects.count()) == (2, [], 0)
    votes = Item.of(copy).get(key="2").votes.order_by("pk").values_list("place", "label")
    assert list(votes) == [(1, 0), (2, 1), (3, 2), (4, 1), (5, 1)]
    stats = project_summary(copy).as_json()
    # Every pair of first votes agrees on one item, and none on the other.
    assert (stats["gold"], stats["majority"], stats["agreement"]["observed"]["value"]) == (1, 1, 0.5)
    with read_items(path, task=NLI4) as reading:
        assert (
            summarise_records(reading, task=NLI4).as_json() == stats == project_summary(topped_up).as_json()
        )
        assert [item.verdict.label for item in imported_snapshots(reading, task=NLI4)] == [0, 1]


def test_a_set_aside_vote_is_left_out_and_the_figures_stay(topped_up, caller, tmp_path):
    set_aside(topped_up.members.get(name="annotator1"), aside=True)
    caller("Cyd").drain("Other")
    copy, report = imported(votes_file(topped_up, tmp_path / "votes.csv"))
    assert states(copy) == states(topped_up)
    assert project_summary(copy).as_json() == project_summary(topped_up).as_json()
    assert "Left out: 2 votes marked as not counted (set aside or surplus)." in report.notes


def test_a_surplus_vote_is_left_out(project, caller, tmp_path):
    import_rows(project, pairs(1, annotator1="n"))
    late = caller("Ada")
    held = late.take()
    Slot.objects.update(expires="2000-01-01T00:00Z")
    caller("Ben").drain("Neutral")
    late.vote(held, "Other")
    path = votes_file(project, tmp_path / "votes.csv")
    assert path.read_text("utf-8-sig").splitlines()[0] == HEADER
    copy, report = imported(path)
    assert states(copy) == [("1", 3, 0, 3, "0,3,0,0", "")]
    assert "Left out: 1 vote marked as not counted (set aside or surplus)." in report.notes


def test_the_rows_may_be_sorted_anew(topped_up, tmp_path):
    path = votes_file(topped_up, tmp_path / "votes.csv")
    copy, _ = imported(rewritten(path, csv_rows(path)[::-1]))
    assert states(copy) == states(topped_up)


def test_unmarked_extra_votes_are_refused_with_the_way_to_mark_them(topped_up, tmp_path):
    path = votes_file(topped_up, tmp_path / "votes.csv")
    rewritten(path, [{name: row[name] for name in HEADER.split(",")} for row in csv_rows(path)])
    with pytest.raises(
        ReadError, match=r'row 5: There are more votes .* export the file again.*"extra_vote"'
    ):
        imported(path)


def test_an_item_that_lost_a_row_is_refused(topped_up, tmp_path):
    path = votes_file(topped_up, tmp_path / "votes.csv")
    with pytest.raises(ReadError, match="row 5: This item has 3 votes and 1 extra, where it needs 3 and 2"):
        imported(rewritten(path, csv_rows(path)[:-1]))


def test_extra_votes_are_ordinary_in_a_project_that_wants_as_many(topped_up, tmp_path):
    copy, report = imported(votes_file(topped_up, tmp_path / "votes.csv"), votes=5)
    assert states(copy)[1] == ("2", 5, 0, 5, "1,3,1,0", "")
    assert "count as ordinary ones" in report.warnings[0].text


def test_first_votes_cuts_the_extra_ones_and_each_record_says_how_many(topped_up, tmp_path):
    path = votes_file(topped_up, tmp_path / "votes.csv")
    with read_items(path, task=NLI4, options=ReadingOptions(first_votes=True)) as reading:
        kept = [(record.tally(NLI4), record.votes_left_out, record.complete(3)) for record in reading]
    assert kept == [((3, 0, 0, 0), 0, True), ((1, 1, 1, 0), 2, True)]


def test_a_flag_that_cannot_be_read_is_refused(db, tmp_path):
    path = tmp_path / "votes.csv"
    path.write_text(f"{HEADER}\n1,test,,P,H,voter-1,Neutral,False,FALSCH,,,\n")
    with pytest.raises(ReadError, match='row 2, column "counted": "FALSCH" is neither True nor False'):
        imported(path)


def test_a_table_of_votes_that_lost_its_labels_is_refused_for_that(topped_up, tmp_path):
    path = votes_file(topped_up, tmp_path / "votes.csv")
    with pytest.raises(ReadError, match="No column holds labels"):
        imported(rewritten(path, [row | {"label": ""} for row in csv_rows(path)]))


def test_a_repeated_pair_with_one_vote_each_imports_again(db, tmp_path):
    project = create_project(slug="single", task=NLI4, votes=1)
    import_rows(project, pairs(1) * 2)
    copy, _ = imported(votes_file(project, tmp_path / "votes.csv"), votes=1)
    assert states(copy) == states(project)


def test_adjudicate_never_gives_two_items_one_id(site):
    rows = pairs(4, votes=["n", "n"])
    rows[1]["id"] = "1"
    rows[2]["id"] = "#1"
    site.run("adjudicate", write_jsonl(site.folder / "in.jsonl", rows), "--task", "nli4", "-o", "out.jsonl")
    lines = (site.folder / "out.jsonl").read_bytes().splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["##1", "1", "#1", "4"]

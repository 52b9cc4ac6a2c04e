"""Tasks whose fields are called like Tercet's own columns."""

import json

import openpyxl
import pyarrow.parquet as pq
import pytest

from adjudicate.exports.writing import export
from annotate.projects import create_project
from annotate.reading import ReadError, read_items
from annotate.tasks import parse_task
from tercet.exporting.datasets import gather
from tests.support import csv_rows, import_rows

ENDINGS = (".csv", ".xlsx", ".jsonl", ".parquet")
TITLES = [
    ["Gold", "Source", "Label"],
    ["id", "split", "votes_good", "Label ", "Label (text)"],
    ["Source", "Item source", "GOLD", "Genre", "Voter", "Time", "Counted", "ID"],
]
NAMES = [
    ["time", "seconds", "manual", "counted", "by_author", "set_aside", "manual_version"],
    ["extra_vote", "time", "time_text", "votes_good", "worker", "label1"],
]
FIELDS = [
    *([{"name": f"text{n}", "title": title} for n, title in enumerate(titles)] for titles in TITLES),
    *([{"name": name} for name in names] for names in NAMES),
    [{"name": "left", "title": "right"}, {"name": "right", "title": "left"}],
]
each_task = pytest.mark.parametrize("fields", FIELDS, ids=lambda fields: "-".join(fields[0].values()))


def project_with(fields, labels=("Good", "Bad"), **definition):
    """One item, of which two of three votes are for the first label. Returns its texts too."""
    names = [field["name"] for field in fields]
    template = " ".join(f"{{{{{name}}}}}" for name in names)
    prompts = {"ask": {"template": template, "choices": dict(zip(labels, "ab", strict=True))}}
    definition |= {"name": "clash", "fields": fields, "labels": labels, "prompts": prompts}
    project = create_project(slug="clash", task=parse_task(json.dumps(definition).encode(), origin="task"))
    # "No" would also pass for the value of a flag.
    texts = {name: "No" if name == "counted" else f"Text of {name}." for name in names}
    row = {f"in {name}": text for name, text in texts.items()}
    row |= {"key": "k1", "origin": "Radio", "part": "dev", "ballots": [labels[0], labels[0], labels[1]]}
    mapping = {name: f"in {name}" for name in names} | {"id": "key", "source": "origin", "split": "part"}
    import_rows(project, [row], mapping=mapping, vote_columns=["ballots"])
    return project, texts


def first_row(path):
    if path.suffix == ".csv":
        return csv_rows(path)[0]
    if path.suffix == ".xlsx":
        headings, cells, *_ = openpyxl.load_workbook(path).active.values
        return dict(zip(headings, cells, strict=True))
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()[0]
    return json.loads(path.read_bytes().splitlines()[0])


def exported(project, path, format):
    export(gather(project, format=format), path, format=format)
    return path


def read_back(path, project):
    with read_items(path, task=project.task) as reading:
        (record,) = reading
    return record


@each_task
def test_every_export_keeps_every_text_and_reads_back(db, tmp_path, fields):
    project, texts = project_with(fields)
    hub = exported(project, tmp_path / "hub", "hf") / "data/dev-00000-of-00001.parquet"
    gold = [exported(project, tmp_path / f"gold{ending}", "gold") for ending in ENDINGS]
    votes = [exported(project, tmp_path / f"votes{ending}", "votes") for ending in ENDINGS]
    for path in [hub, *gold, *votes]:
        assert {*texts.values(), "Radio", "Good"} <= set(first_row(path).values()), path.name
        record = read_back(path, project)
        assert (record.fields, record.source) == (texts, "Radio"), path.name
        if path in votes:
            assert [vote.label for vote in record.votes] == [0, 0, 1]
        else:
            assert record.given == ("majority", 0)
        if path in [*gold[2:], *votes]:
            assert (record.id, record.split) == ("k1", "dev")
    assert (first_row(hub)["votes_good"], first_row(hub)["votes_bad"]) == (2, 1)
    document = first_row(exported(project, tmp_path / "harness", "lm-eval") / "data/dev.jsonl")
    assert document.items() >= {**texts, "id": "k1", "label": 0}.items()


def test_the_headings_are_those_that_the_manual_gives(db, tmp_path):
    titles = {"time": "Source", "first": "Label", "second": "Gold"}
    project, _ = project_with([{"name": name, "title": title} for name, title in titles.items()])
    assert first_row(exported(project, tmp_path / "gold.csv", "gold")) == {
        "Item source": "Radio",
        "Source": "Text of time.",
        "Label (text)": "Text of first.",
        "Gold (text)": "Text of second.",
        "Label": "Good",
        "Gold": "No",
    }
    vote = first_row(exported(project, tmp_path / "votes.csv", "votes"))
    assert (vote["time_text"], vote["time"]) == ("Text of time.", "")


def test_a_tasks_own_headings_give_way_to_the_id_and_the_counts(db, tmp_path):
    shown = {"id": "first", "votes_good": "second", "Label": "label"}
    project, _ = project_with([{"name": "first"}, {"name": "second"}], export=shown)
    row = first_row(exported(project, tmp_path / "gold.jsonl", "gold"))
    assert (row["id"], row["id (text)"]) == ("k1", "Text of first.")
    row = first_row(exported(project, tmp_path / "hub", "hf") / "data/dev-00000-of-00001.parquet")
    assert (row["votes_good"], row["votes_good (text)"]) == (2, "Text of second.")


def test_labels_that_are_spelt_alike_have_a_count_each(db, tmp_path):
    project, _ = project_with([{"name": "text"}], labels=("not sure", "not_sure"))
    row = first_row(exported(project, tmp_path / "hub", "hf") / "data/dev-00000-of-00001.parquet")
    assert (row["votes_not_sure"], row["votes_not_sure_"]) == (2, 1)


def test_a_table_of_votes_whose_text_was_overwritten_is_refused(db, tmp_path):
    project, _ = project_with([{"name": "counted"}])
    path = tmp_path / "votes.csv"
    path.write_text(
        "id,split,source,counted,voter,label,by_author,time,seconds,manual_version\n"
        "1,test,,True,voter-1,Good,False,,,\n"
    )
    with pytest.raises(ReadError, match=r'column "counted": .* seems to lack the field'):
        read_back(path, project)

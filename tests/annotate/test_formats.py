"""Workbooks, JSON, Parquet and Word-in-Context files."""

import datetime
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from annotate.display import lines
from annotate.reading import ReadError, ReadingOptions, read_items
from annotate.tasks import load_task
from tests.annotate.files import GOLD, VOTES, gold, read, refusal
from tests.support import FIXTURES, csv_rows, write_jsonl

ROWS = csv_rows(VOTES)
WIC = load_task("wic")


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "document",
    [
        ROWS,
        {"version": 1, "data": ROWS},
        {column: [row[column] for row in ROWS] for column in ROWS[0]},
        {column: {str(n): row[column] for n, row in enumerate(ROWS)} for column in ROWS[0]},
        {"columns": list(ROWS[0]), "index": list(range(12)), "data": [list(row.values()) for row in ROWS]},
        {f"item-{n}": row for n, row in enumerate(ROWS)},
    ],
    ids=["list", "wrapped", "columns", "pandas", "split", "by id"],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_the_shapes_of_json(tmp_path, document, indent):
    (tmp_path / "votes.json").write_text(json.dumps(document, indent=indent))
    assert gold(read(tmp_path / "votes.json")) == GOLD


def test_json_and_json_lines_under_each_others_ending(tmp_path):
    assert gold(read(write_jsonl(tmp_path / "lines.json", ROWS))) == GOLD
    (tmp_path / "list.jsonl").write_text(json.dumps(ROWS, indent=1))
    assert gold(read(tmp_path / "list.jsonl")) == GOLD


def test_label_studio_keeps_voters_and_unlabelled_tasks_and_a_skip_is_no_vote(tmp_path):
    tasks = json.loads((FIXTURES / "label-studio.json").read_text(encoding="utf-8"))
    tasks[0]["annotations"] = []
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    first, second, *_ = read(tmp_path / "export.json")
    assert (first.id, first.votes) == ("1", [])
    assert [vote.voter for vote in second.votes] == [f"Label Studio user {n}" for n in (2, 3, 4)]


def test_parquet_with_the_hubs_numbered_labels(tmp_path):
    features = {"label": {"names": ["contradiction", "entailment"], "_type": "ClassLabel"}}
    columns = {
        "premise": ["a", "b", "c"],
        "hypothesis": ["x"] * 3,
        "label": [0, 1, -1],
        "day": [datetime.date(2026, 1, 2)] * 3,
    }
    table = pa.table(columns, metadata={"huggingface": json.dumps({"info": {"features": features}})})
    pq.write_table(table, tmp_path / "hub.parquet")
    items = read(tmp_path / "hub.parquet", label_is="final")
    assert [row["Label"] for row in gold(items)] == ["Contradiction", "Entailment", "Undecided"]
    assert items[0].extras == {"day": "2026-01-02"}


def test_the_sheet_with_the_pairs_is_found_or_asked_for(tmp_path):
    table = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
    assert gold(read(workbook(tmp_path / "one.xlsx", Notes=[["Source", "our team"]], Pairs=table))) == GOLD
    two = workbook(tmp_path / "two.xlsx", Spring=table[:3], Autumn=table)
    assert "--sheet" in refusal(two)
    assert gold(read(two, sheet="autumn")) == GOLD


@pytest.mark.parametrize("cell", [7, 1.1, True, datetime.datetime(2024, 1, 5)])
def test_a_text_that_excel_retyped_is_refused(tmp_path, cell):
    path = workbook(tmp_path / "typed.xlsx", Pairs=[["premise", "hypothesis"], ["a", cell]])
    assert 'row 2, column "hypothesis"' in refusal(path)


@pytest.mark.parametrize("name", ["file.xlsx", "file.parquet", "file.json", "file.csv.gz", "file.xls"])
def test_a_file_that_is_not_what_it_is_called_is_refused(tmp_path, name):
    (tmp_path / name).write_text(VOTES, encoding="utf-8")
    assert refusal(tmp_path / name).startswith(f"{name}: ")


def test_files_past_a_limit_are_refused(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "x"
    book.save(tmp_path / "vast.xlsx")
    assert "past the limit" in refusal(tmp_path / "vast.xlsx")
    pq.write_table(pa.table({"premise": pa.repeat("a", 2_000_001)}), tmp_path / "long.parquet")
    assert "2,000,000 rows" in refusal(tmp_path / "long.parquet")
    for module in ("table", "delimited"):
        monkeypatch.setattr(f"annotate.reading.{module}.MAX_ROWS", 11)
    assert "rows. Split it" in refusal(FIXTURES / "votes.csv")


def read_wic(tmp_path, **changes):
    row = {
        "lemma": "pesca",
        "sentence1": "La Pesca è aperta.",
        "sentence2": "Due pesche.",
        "start2": 4,
        "end2": 10,
    }
    with read_items(write_jsonl(tmp_path / "wic.jsonl", [row | changes]), task=WIC) as reading:
        return next(iter(reading)).fields


def test_every_target_of_the_tricky_file_is_cut_by_code_points():
    with read_items(
        FIXTURES / "wic-offsets.jsonl", task=WIC, options=ReadingOptions(label_is="final")
    ) as reading:
        cut = [lines(WIC, item.fields)[1] for item in reading]
    assert [line.target for line in cut] == ["bank", "pesca", "key", "citta\u0300", "light", "عين"]
    assert cut[1].before == "La pesca è aperta e lui mangia una "


def test_a_lemma_that_occurs_once_is_found(tmp_path):
    fields = read_wic(tmp_path, sentence1="I pescatori amano la Pesca.")
    assert (fields["start1"], fields["end1"]) == (21, 26)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sentence1": "La pesca e la pesca."}, "occurs 2 times"),
        ({"start2": None, "end2": None}, "occurs nowhere"),
        ({"end2": None}, "must both be whole numbers"),
        ({"end2": 99}, "mark nothing"),
        ({"end2": 9}, '"pesch", which is not a whole word'),
        ({"start2": 5, "end2": 11}, "not a whole word"),
        ({"start2": 3}, "not a whole word"),
    ],
)
def test_bad_offsets_are_refused(tmp_path, changes, message):
    with pytest.raises(ReadError, match=message):
        read_wic(tmp_path, **changes)


@pytest.mark.parametrize("cell", ["=C2", "#N/A"])
def test_a_vote_that_a_workbook_has_no_value_for_is_not_taken_for_none(tmp_path, cell):
    path = workbook(
        tmp_path / "formula.xlsx",
        Pairs=[["premise", "hypothesis", "author", "Annotator 1"], ["a", "b", "n", cell]],
    )
    assert 'row 2, column "Annotator 1": This cell holds an error, or a formula' in refusal(path)


def test_label_studios_other_questions_and_bare_tasks(tmp_path):
    tasks = json.loads((FIXTURES / "label-studio.json").read_text(encoding="utf-8"))
    tasks[0]["annotations"][0]["result"].insert(0, {"from_name": "sure", "value": {"choices": ["Very"]}})
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    assert gold(read(tmp_path / "export.json")) == GOLD
    (tmp_path / "tasks.json").write_text(json.dumps([{"data": task["data"]} for task in tasks]))
    assert [item.fields["premise"] for item in read(tmp_path / "tasks.json")] == [
        row["Premise"] for row in GOLD
    ]

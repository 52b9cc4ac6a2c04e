"""What tasks, reading options and reports look like once stored. Version 0.1.0 wrote each expected text."""

import json
from dataclasses import asdict

import pytest

from annotate.projects import create_project
from annotate.reading import ReadError, ReadingOptions, read_items
from annotate.tasks import Task, load_task, parse_task

# It has every kind of part that a task can have.
TASK_FILE = """
name: own
rule: graded
fields: [word, {name: text, target: {start: start, end: end, word: word}, translations: {sk: Veta}}]
labels: [{name: 1, side: Far, translations: {sk: {name: Nízka}}}, {name: 2, side: Near}]
outcomes: [{name: Far}, {name: Near}]
prompts: {plain: {template: "{{word}} {{text}}", choices: {Far: a, Near: b}}}
manual: {en: {text: Read., examples: [{fields: {word: a, text: "[[a]]"}, label: 1, reason: So.}]}}
"""
STORED_TASK = (
    '{"format":1,"name":"own","title":"","question":"","question_translations":{},"votes":3,'
    '"scale":"nominal","rule":"graded",'
    '"fields":[{"name":"word","target":null,"translations":{},"title":"","aliases":[]},'
    '{"name":"text","target":{"start":"start","end":"end","word":"word"},"translations":{"sk":"Veta"},'
    '"title":"","aliases":[]}],'
    '"labels":[{"name":"1","title":"","key":"","explanation":"","aliases":[],'
    '"translations":{"sk":{"name":"Nízka","explanation":""}},"side":"Far"},'
    '{"name":"2","title":"","key":"","explanation":"","aliases":[],"translations":{},"side":"Near"}],'
    '"outcomes":[{"name":"Far","title":"","key":"","explanation":"","aliases":[],"translations":{},"side":""},'
    '{"name":"Near","title":"","key":"","explanation":"","aliases":[],"translations":{},"side":""}],'
    '"export":{},'
    '"prompts":{"plain":{"language":"","description":"","template":"{{word}} {{text}}",'
    '"choices":{"Far":"a","Near":"b"},"rule":"sum"}}}'
)
STORED_OPTIONS = (
    '{"mapping": {}, "vote_columns": [], "author_first": false, "first_votes": false, "label_is": "", '
    '"encoding": "", "literal_quotes": false, "sheet": "", "split": "", "only_new": false}'
)
STORED_REPORT = (
    '{"name": "file.csv", "notes": ["The encoding is utf-8.", "Cells are separated by commas."], '
    '"columns": [["id", "id", "7"], ["premise", "Premise", "a"], ["hypothesis", "Hypothesis", "b"]], '
    '"contents": "2 items with 0 votes", "item_count": 2, "complete": 0, '
    r'"errors": [{"where": "row 3, column \"id\"", '
    r'"text": "The id \"7\" is also in row 2. Change one, or say that no column is the id.", '
    '"option": "--map id="}], '
    '"warnings": [{"where": "row 3", "text": "This repeats the pair in row 2. Both are kept.", "option": ""}]}'
)


def test_a_project_stores_its_task_as_the_same_bytes(db):
    project = create_project(slug="own", task=parse_task(TASK_FILE.encode()))
    project.refresh_from_db()
    assert project.definition == STORED_TASK


def test_a_stored_task_reads_back_to_the_same_bytes():
    assert Task.model_validate_json(STORED_TASK).model_dump_json(exclude={"manual"}) == STORED_TASK


def test_an_example_of_the_manual_keeps_its_keys():
    (example,) = parse_task(TASK_FILE.encode()).manual["en"].examples
    assert example.model_dump() == {"fields": {"word": "a", "text": "[[a]]"}, "label": "1", "reason": "So."}


def test_a_job_stores_reading_options_under_the_same_keys():
    assert json.dumps(asdict(ReadingOptions())) == STORED_OPTIONS
    assert ReadingOptions(**json.loads(STORED_OPTIONS)) == ReadingOptions(vote_columns=[])


def test_a_report_keeps_its_keys_and_their_order(tmp_path):
    path = tmp_path / "file.csv"
    path.write_text("id,premise,hypothesis\n7,a,b\n7,a,b\n")
    with pytest.raises(ReadError) as caught, read_items(path, task=load_task("nli4")):
        pass
    assert json.dumps(caught.value.report.as_json()) == STORED_REPORT

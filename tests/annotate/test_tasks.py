import pytest

from annotate.tasks import Task, builtin_tasks, load_task, parse_task
from tercet.errors import TercetError

PARAPHRASE = "name: paraphrase\nfields: [first, second]\nlabels: [Yes, No]\n"


def test_nli4_is_protocol_one():
    task = load_task("nli4")
    assert task.label_names == ("Entailment", "Neutral", "Contradiction", "Other")
    assert list(task.export_columns) == ["Source", "Premise", "Hypothesis", "Label", "Gold"]
    assert task.votes == 3
    assert load_task("nli3").label_names == task.label_names[:3]


@pytest.mark.parametrize("name", builtin_tasks())
def test_every_starter_manual_shows_every_label(name):
    task = load_task(name)
    assert "en" in task.manual
    for manual in task.manual.values():
        assert {example.label for example in manual.examples} == set(task.label_names)


@pytest.mark.parametrize("name", builtin_tasks())
def test_a_stored_definition_reads_back_the_same(name):
    task = load_task(name)
    assert Task.model_validate_json(task.model_dump_json()).model_dump() == task.model_dump()


def test_three_lines_define_a_task_and_yes_stays_a_word():
    task = parse_task(PARAPHRASE.encode())
    assert (task.label_names, task.keys) == (("Yes", "No"), ("1", "2"))
    assert list(task.export_columns) == ["Source", "First", "Second", "Label", "Gold"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PARAPHRASE.replace("No", "yes"), '"yes" is used twice'),
        (PARAPHRASE.replace("No", "Undecided"), "Undecided is an outcome"),
        (PARAPHRASE.replace(", No", ""), "labels: .* at least 2"),
        (PARAPHRASE.replace("second", "label"), '"label" is used twice or is reserved'),
        (PARAPHRASE.replace("No", "{name: No, key: s}"), "taken by undo, skip"),
        (PARAPHRASE + "export: {A: third}", '"third", which is none of'),
        (PARAPHRASE + "lables: []", "lables: Extra inputs"),
        (PARAPHRASE + "name: again", "a key is given twice"),
        (PARAPHRASE + "votes: many", "votes: .*integer"),
        ("[unclosed", "not YAML or JSON"),
    ],
)
def test_a_bad_definition_names_its_fault(text, message):
    with pytest.raises(TercetError, match=message):
        parse_task(text.encode())


def test_a_digit_is_its_own_key():
    assert parse_task(PARAPHRASE.replace("Yes, No", "0, 1, 2").encode()).keys == ("0", "1", "2")


@pytest.mark.parametrize(("name", "classes"), [("bigram-shift", ("O", "I")), ("odd-man-out", ("O", "C"))])
def test_a_probing_task_has_the_classes_of_protocol_three_under_readable_titles(name, classes):
    task = load_task(name)
    assert (task.value_names, task.label_names) == (("text",), classes)
    assert all(" " in label.heading for label in task.labels)
    assert set(task.manual) == {"en", "sk", "it"}

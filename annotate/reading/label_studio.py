"""Label Studio's JSON export, as a table with one row a vote."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from annotate.reading import names
from annotate.reading.report import Refusal
from annotate.reading.table import Cells, Row
from tercet.base.text import quote

_OURS = {*names.ROLES["label"], *names.ROLES["voter"]}


def is_label_studio(task: Any) -> bool:
    if not (isinstance(task, dict) and isinstance(task.get("data"), dict)):
        return False
    return "annotations" in task or task.keys() <= {"id", "data", "predictions", "meta"}


def vote_rows(tasks: Iterable[Row], is_label: Callable[[str], bool]) -> Iterator[Row]:
    for number, task in tasks:
        try:
            if isinstance(task, Refusal):
                raise task
            item_cells = _item_cells(task)
            for vote_cells in _vote_cells(task, is_label):
                yield number, item_cells | vote_cells
        except Refusal as refusal:
            yield number, refusal
        except (KeyError, TypeError, AttributeError):
            yield number, Refusal("This is not a task as Label Studio exports it.")


def _item_cells(task: Cells) -> Cells:
    cells = {}
    for key, value in task["data"].items():
        heading = f"data.{key}" if names.plain(key) in _OURS else key  # or it would be read as the vote
        cells[heading] = value
    if not any(names.plain(heading) in names.ROLES["id"] for heading in cells):
        cells["id"] = task.get("id")
    return cells


def _vote_cells(task: Cells, is_label: Callable[[str], bool]) -> list[Cells]:
    """A task with no votes still gets one row."""
    votes = []
    for annotation in task.get("annotations", ()):
        choices: list[Any] = []
        for answer in annotation["result"]:
            choices += answer.get("value", {}).get("choices", [])
        if annotation.get("was_cancelled") or not choices:
            continue  # a skip is no vote
        label_names = [choice for choice in choices if is_label(choice)]  # the rest answer other questions
        chosen = label_names or choices
        if len(chosen) > 1:
            raise Refusal(
                f"One annotation chooses {' and '.join(map(quote, chosen))}, and a vote is one label."
            )
        votes.append({"annotator": _voter(annotation.get("completed_by")), "label": chosen[0]})
    return votes or [{"annotator": None, "label": None}]


def _voter(person: Any) -> Any:
    """An export gives a person as a number, or as an object that may hold their e-mail address."""
    name = person
    if isinstance(person, dict):
        name = person.get("email") or person.get("id")
    return f"Label Studio user {name}" if isinstance(name, int) else name

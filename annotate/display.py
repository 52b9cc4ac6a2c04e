"""How an item and the labels are shown, wherever they are shown."""

from typing import Any, NamedTuple

from annotate.tasks import Task


class Line(NamedTuple):
    """One field of an item."""

    heading: str
    text: str


class Choice(NamedTuple):
    place: int  # picks the label's colour
    name: str
    key: str
    explanation: str


def lines(task: Task, fields: dict[str, Any]) -> list[Line]:
    return [Line(field.heading, fields[field.name]) for field in task.fields]


def choices(task: Task) -> list[Choice]:
    return [
        Choice(place, label.name, key, label.explanation)
        for place, (label, key) in enumerate(zip(task.labels, task.keys, strict=True))
    ]

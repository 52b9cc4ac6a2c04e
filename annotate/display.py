"""How an item and the labels are shown, wherever they are shown."""

import re
from typing import Any, NamedTuple

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotate.tasks import Fields, Task
from annotate.tasks.definition import Field, Translation
from tercet.errors import TercetError

_WRITTEN_TARGET = re.compile(r"(.*?)\[\[(.+?)\]\](.*)", re.DOTALL)


class Line(NamedTuple):
    """One field of an item, cut around its target. With none, all of it is `before`."""

    name: str
    heading: str
    before: str
    target: str = ""
    after: str = ""


class Choice(NamedTuple):
    label: int  # its index among the task's labels, which also picks its colour
    name: str
    heading: str
    key: str
    explanation: str
    abstains: bool  # "cannot decide", which is no point on the scale


def lines(task: Task, fields: Fields) -> list[Line]:
    """Cut here, because a browser counts UTF-16 units and our offsets count code points."""
    cut = []
    for field in task.fields:
        text = fields[field.name]
        parts = [text]
        if field.target and field.target.start in fields:
            start, end = fields[field.target.start], fields[field.target.end]
            parts = [text[:start], text[start:end], text[end:]]
        elif field.target and (written := _WRITTEN_TARGET.fullmatch(text)):  # an example in the manual
            parts = list(written.groups())
        cut.append(Line(field.name, heading(field), *parts))
    return cut


def as_written(task: Task, fields: Fields) -> dict[str, str]:
    """The texts for a form or the manual, with each target as [[word]]."""
    return {
        line.name: f"{line.before}[[{line.target}]]{line.after}" if line.target else line.before
        for line in lines(task, fields)
    }


def from_written(task: Task, texts: dict[str, str]) -> dict[str, Any]:
    fields: Fields = {field.name: texts[field.name] for field in task.fields}
    for line in lines(task, texts):
        target = task.targets.get(line.name)
        if not texts[line.name].strip() or (target and not line.target):
            fault = (
                _("%(field)s needs its word marked like [[this]].")
                if target
                else _("%(field)s needs a text.")
            )
            raise TercetError(fault % {"field": line.heading})
        if target:
            fields[line.name] = line.before + line.target + line.after
            fields[target.start], fields[target.end] = len(line.before), len(line.before + line.target)
    return fields


def for_annotator(task: Task, fields: Fields) -> dict[str, Any]:
    """An item as the labelling page is sent it."""
    marked = {line.name: line[2:] for line in lines(task, fields) if line.target} if task.targets else {}
    return {"fields": fields, "marked": marked} if marked else {"fields": fields}


def choices(task: Task) -> list[Choice]:
    shown = [
        label.translations.get(_language()) or Translation(name=label.heading, explanation=label.explanation)
        for label in task.labels
    ]
    return [
        Choice(
            place,
            name,
            words.name,
            key,
            words.explanation,
            bool(task.outcomes) and not task.labels[place].side,
        )
        for place, (name, words, key) in enumerate(zip(task.label_names, shown, task.keys, strict=True))
    ]


def heading(field: Field) -> str:
    return field.translations.get(_language(), field.heading)


def question(task: Task) -> str:
    return task.question_translations.get(_language(), task.question)


def _language() -> str:
    return (get_language() or "en").partition("-")[0]

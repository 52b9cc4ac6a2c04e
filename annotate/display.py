"""How an item and the labels are shown, wherever they are shown."""

import re
from collections.abc import Sequence
from typing import NamedTuple, NotRequired, TypedDict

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


class ItemJson(TypedDict):
    """An item as the labelling page is sent it."""

    fields: Fields
    marked: NotRequired[
        dict[str, list[str]]
    ]  # for each field with a target, the text before, in and after it


def lines(task: Task, fields: Fields) -> list[Line]:
    """Cut here, because a browser counts UTF-16 units and our offsets count code points."""
    return [Line(field.name, heading(field), *_cut(field, fields)) for field in task.fields]


def as_written(task: Task, fields: Fields) -> dict[str, str]:
    """The texts for a form or the manual, with each target as [[word]]."""
    texts = {}
    for line in lines(task, fields):
        texts[line.name] = f"{line.before}[[{line.target}]]{line.after}" if line.target else line.before
    return texts


def from_written(task: Task, texts: dict[str, str]) -> Fields:
    """The reverse of `as_written`: each [[word]] becomes a pair of offsets."""
    fields: Fields = {field.name: texts[field.name] for field in task.fields}
    for line in lines(task, texts):
        target = task.targets.get(line.name)
        if target and not line.target:
            raise TercetError(_("%(field)s needs its word marked like [[this]].") % {"field": line.heading})
        if not texts[line.name].strip():
            raise TercetError(_("%(field)s needs a text.") % {"field": line.heading})
        if target:
            fields[line.name] = line.before + line.target + line.after
            fields[target.start] = len(line.before)
            fields[target.end] = len(line.before + line.target)
    return fields


def for_annotator(task: Task, fields: Fields) -> ItemJson:
    if not task.targets:
        return {"fields": fields}
    marked = {
        line.name: [line.before, line.target, line.after] for line in lines(task, fields) if line.target
    }
    return {"fields": fields, "marked": marked} if marked else {"fields": fields}


def choices(task: Task) -> list[Choice]:
    """The task's labels in the reader's language."""
    shown = []
    for label, (definition, key) in enumerate(zip(task.labels, task.keys, strict=True)):
        words = definition.translations.get(_language())
        if not words:
            words = Translation(name=definition.heading, explanation=definition.explanation)
        abstains = bool(task.outcomes) and not definition.side
        shown.append(Choice(label, task.label_names[label], words.name, key, words.explanation, abstains))
    return shown


def heading(field: Field) -> str:
    return field.translations.get(_language(), field.heading)


def question(task: Task) -> str:
    return task.question_translations.get(_language(), task.question)


def _cut(field: Field, fields: Fields) -> Sequence[str]:
    """The text before, in and after the field's target, or else the whole text."""
    text = fields[field.name]
    if not field.target:
        return [text]
    if field.target.start in fields:
        start = fields[field.target.start]
        end = fields[field.target.end]
        return [text[:start], text[start:end], text[end:]]
    written = _WRITTEN_TARGET.fullmatch(text)  # as in a form, or an example in the manual
    return written.groups() if written else [text]


def _language() -> str:
    return (get_language() or "en").partition("-")[0]

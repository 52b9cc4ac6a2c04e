"""The shape of a task definition, and the checks that one must pass."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator

from tercet.text import fold

UNDECIDED = "Undecided"
MAX_VOTES = 25
# What an export column may show, besides the task's own fields.
ITEM_VALUES = ("id", "source", "split", "label", "gold", "status")
# Keys that the labelling page keeps for undo, skip and the manual.
_PAGE_KEYS = frozenset("usm")

_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
_Identifier = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Field(_Part):
    name: _Identifier
    title: str = ""
    aliases: tuple[_Name, ...] = ()

    @property
    def heading(self) -> str:
        return self.title or self.name.replace("_", " ").capitalize()


class Translation(_Part):
    name: _Name
    explanation: str = ""


class Label(_Part):
    name: _Name
    key: Annotated[str, StringConstraints(to_lower=True, pattern=r"^[0-9a-zA-Z]?$")] = ""
    explanation: str = ""
    aliases: tuple[_Name, ...] = ()
    translations: dict[str, Translation] = {}

    @property
    def spellings(self) -> set[str]:
        names = [self.name, *self.aliases, *(t.name for t in self.translations.values())]
        return {fold(name) for name in names}


class Example(_Part):
    fields: dict[str, str]
    label: _Name
    reason: str


class Manual(_Part):
    text: str = ""
    examples: tuple[Example, ...] = ()


class Task(_Part):
    """A validated task definition. docs/tasks.md describes each key."""

    format: Annotated[int, pydantic.Field(ge=1, le=1)] = 1
    name: Annotated[str, StringConstraints(pattern=r"^[a-zA-Z0-9][a-zA-Z0-9_-]{0,49}$")]
    title: str = ""
    question: str = ""
    votes: Annotated[int, pydantic.Field(ge=1, le=MAX_VOTES)] = 3
    scale: Literal["nominal", "ordinal"] = "nominal"
    rule: Literal["majority"] = "majority"
    fields: Annotated[tuple[Field, ...], pydantic.Field(min_length=1, max_length=10)]
    labels: Annotated[tuple[Label, ...], pydantic.Field(min_length=2, max_length=10)]
    export: dict[_Name, str] = {}
    manual: dict[str, Manual] = {}

    @cached_property
    def label_names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """Each label's key: its own, or else its place on the number row."""
        return tuple(label.key or str((place + 1) % 10) for place, label in enumerate(self.labels))

    @cached_property
    def export_columns(self) -> dict[str, str]:
        """The gold file's headings, each with the value that it shows."""
        own = {field.heading: field.name for field in self.fields}
        return self.export or {"Source": "source", **own, "Label": "label", "Gold": "gold"}

    @cached_property
    def _label_by_spelling(self) -> dict[str, int]:
        return {spelling: place for place, label in enumerate(self.labels) for spelling in label.spellings}

    def find_label(self, text: str) -> int | None:
        """The place of the label with this name, alias or translation, in any letter case."""
        return self._label_by_spelling.get(fold(text.strip()))

    def starter_manual(self, language: str) -> Manual:
        return self.manual.get(language.partition("-")[0]) or self.manual.get("en") or Manual()

    @model_validator(mode="before")
    @classmethod
    def _allow_bare_names(cls, data: Any) -> Any:
        """`labels: [Yes, No]` is short for `labels: [{name: Yes}, {name: No}]`; fields likewise."""
        if not isinstance(data, dict):
            return data
        return data | {
            key: [{"name": part} if isinstance(part, str) else part for part in data[key]]
            for key in ("fields", "labels")
            if isinstance(data.get(key), list)
        }

    @model_validator(mode="after")
    def _check(self) -> Self:
        names = [field.name for field in self.fields]
        _refuse_repeats("field name", [*names, *ITEM_VALUES, "author", "voter", "votes"], "or is reserved")
        _refuse_repeats("field title", [field.heading for field in self.fields])
        _refuse_repeats("label name or alias", [s for label in self.labels for s in label.spellings])
        _refuse_repeats("key", [*self.keys, *_PAGE_KEYS], "or is taken by undo, skip or the manual")
        if self.find_label(UNDECIDED) is not None:
            raise ValueError(f"{UNDECIDED} is an outcome and cannot be a label")
        for heading, value in self.export.items():
            if value not in (*names, *ITEM_VALUES):
                known = ", ".join([*names, *ITEM_VALUES])
                raise ValueError(f'the export column "{heading}" shows "{value}", which is none of: {known}')
        for manual in self.manual.values():
            for example in manual.examples:
                if set(example.fields) != set(names) or example.label not in self.label_names:
                    raise ValueError(
                        "each example of the manual needs the task's fields and one of its labels"
                    )
        return self


def _refuse_repeats(what: str, values: Iterable[str], or_else: str = "") -> None:
    for value, times in Counter(values).items():
        if times > 1:
            raise ValueError(f'the {what} "{value}" is used twice {or_else}'.strip())

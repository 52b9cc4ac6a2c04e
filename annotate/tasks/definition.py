"""The shape of a task definition, and the checks that one must pass."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from statistics import fmean
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator

from annotate.tasks.headings import default_gold_headings
from tercet.base.text import fold

UNDECIDED = "Undecided"
MAX_VOTES = 25
EXTRA_VOTES = 2  # that a disputed item may get on top of the project's number
PROMPT_NAME = r"^[a-z0-9][a-z0-9-]{0,39}$"
# What an export column may show, besides the task's own fields.
ITEM_VALUES = ("id", "source", "split", "label", "gold", "status", "score")
# Keys that the labelling page keeps for undo, skip and the manual.
_PAGE_KEYS = frozenset("usm")

_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")

# An item's texts, and the offsets of their targets. The task decides which keys there are.
Fields = dict[str, Any]
Rule = Literal["perplexity", "sum", "per-character"]
_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
_Identifier = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Target(_Part):
    """A marked word in a text: the values that hold its offsets, and the field that holds the word."""

    start: _Identifier
    end: _Identifier
    word: _Identifier


class Field(_Part):
    name: _Identifier
    target: Target | None = None
    translations: dict[str, _Name] = {}  # of the title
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
    title: str = ""  # what people see, where the name is a code
    key: Annotated[str, StringConstraints(to_lower=True, pattern=r"^[0-9a-zA-Z]?$")] = ""
    explanation: str = ""
    aliases: tuple[_Name, ...] = ()
    translations: dict[str, Translation] = {}
    side: str = ""  # under the graded rule, the outcome that it votes for; with none it is "cannot decide"

    @property
    def heading(self) -> str:
        return self.title or self.name

    @property
    def spellings(self) -> set[str]:
        translated = [translation.name for translation in self.translations.values()]
        names = [self.name, self.heading, *self.aliases, *translated]
        return {fold(name) for name in names}


class Example(_Part):
    fields: dict[str, str]  # a target is written as [[word]]
    label: _Name
    reason: str


class Manual(_Part):
    text: str = ""
    examples: tuple[Example, ...] = ()


class Prompt(_Part):
    """How a language model is asked. The template knows `{{field}}` and nothing else, so it runs no code."""

    language: str = ""
    description: Annotated[str, StringConstraints(max_length=10_000)] = ""
    template: Annotated[str, StringConstraints(max_length=10_000)]
    choices: dict[str, Annotated[str, StringConstraints(max_length=500)]]  # each label's continuation
    rule: Rule = "sum"

    def stem(self, fields: Mapping[str, Any]) -> str:
        return _PLACEHOLDER.sub(lambda match: str(fields[match[1]]), self.template)

    def check(self, task: "Task") -> None:
        """Raises ValueError. A template that leaves a sentence out would still give believable scores."""
        used = set(_PLACEHOLDER.findall(self.template))
        if unknown := used - set(task.value_names):
            raise ValueError(f"the template names {{{{{min(unknown)}}}}}, which is not a field")
        missing = [field.name for field in task.fields if field.name not in used]
        if missing:
            raise ValueError(f"the template leaves out {{{{{missing[0]}}}}}, so the model would never see it")
        choices_text = str(self.choices)[1:]  # without the dictionary's own brace
        other_text = _PLACEHOLDER.sub("", self.template) + self.description + choices_text
        if re.search(r"\{[{%]", other_text):
            raise ValueError("only the template may hold {{ }}, and only around a field's name")
        choices = [choice.strip() for choice in self.choices.values()]
        has_repeats = len(set(choices)) < len(choices)
        if set(self.choices) != set(task.label_names) or not all(choices) or has_repeats:
            raise ValueError(f"each of {', '.join(task.label_names)} needs a choice, and no two the same")


class Task(_Part):
    """A validated task definition. docs/tasks.md describes each key.

    A project stores it as JSON, and that text goes into the checksum of every release. So the names and the
    order of the keys, here and in its parts, are a stored form.
    """

    format: Annotated[int, pydantic.Field(ge=1, le=1)] = 1
    name: Annotated[str, StringConstraints(pattern=r"^[a-zA-Z0-9][a-zA-Z0-9_-]{0,49}$")]
    title: str = ""
    question: str = ""
    question_translations: dict[str, str] = {}
    votes: Annotated[int, pydantic.Field(ge=1, le=MAX_VOTES)] = 3
    scale: Literal["nominal", "ordinal"] = "nominal"
    rule: Literal["majority", "graded"] = "majority"
    fields: Annotated[tuple[Field, ...], pydantic.Field(min_length=1, max_length=10)]
    labels: Annotated[tuple[Label, ...], pydantic.Field(min_length=2, max_length=10)]
    outcomes: Annotated[tuple[Label, ...], pydantic.Field(max_length=10)] = ()
    export: dict[_Name, str] = {}
    prompts: dict[Annotated[str, StringConstraints(pattern=PROMPT_NAME)], Prompt] = {}
    manual: dict[str, Manual] = {}

    @cached_property
    def judged(self) -> "Task":
        """The task as verdicts and models see it. A graded one has its outcomes for labels."""
        if self.rule != "graded":
            return self
        parts = self.model_dump(include={"name", "title", "question", "fields", "prompts"})
        return Task.model_validate(parts | {"labels": [outcome.model_dump() for outcome in self.outcomes]})

    @cached_property
    def sides(self) -> tuple[int | None, ...]:
        """For the graded rule, the outcome that each label votes for."""
        return tuple(self.judged.find_label(label.side) for label in self.labels) if self.outcomes else ()

    @cached_property
    def rated_labels(self) -> tuple[Label, ...]:
        """The labels that agreement is measured on: "cannot decide" is a missing value."""
        return tuple(label for label in self.labels if label.side or not self.outcomes)

    def score(self, tally: Sequence[int]) -> float | None:
        """The mean grade, unless someone could not decide."""
        votes = [label for label, count in zip(self.labels, tally, strict=True) for _ in range(count)]
        if not votes or not all(vote.side for vote in votes):
            return None
        return fmean(float(vote.name) for vote in votes)

    @cached_property
    def targets(self) -> dict[str, Target]:
        return {field.name: field.target for field in self.fields if field.target}

    @cached_property
    def offset_names(self) -> tuple[str, ...]:
        return tuple(name for target in self.targets.values() for name in (target.start, target.end))

    @cached_property
    def value_names(self) -> tuple[str, ...]:
        """The keys of an item's `fields`: its texts, and then the offsets of their targets."""
        return (*(field.name for field in self.fields), *self.offset_names)

    @cached_property
    def label_names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """Each label's key: its own, or else 1, 2 and so on along the number row. A digit is its own key."""
        if all(len(name) == 1 and name in "0123456789" for name in self.label_names):
            return tuple(label.key or label.name for label in self.labels)
        return tuple(label.key or str(number % 10) for number, label in enumerate(self.labels, 1))

    @cached_property
    def export_columns(self) -> dict[str, str]:
        """The gold file's headings, each with the value that it shows."""
        fields = {field.heading: field.name for field in self.fields}
        return self.export or default_gold_headings(fields, self.offset_names, graded=bool(self.outcomes))

    @cached_property
    def _label_by_spelling(self) -> dict[str, int]:
        return {spelling: index for index, label in enumerate(self.labels) for spelling in label.spellings}

    def find_label(self, text: str) -> int | None:
        """The index of the label with this name, alias or translation, in any letter case."""
        return self._label_by_spelling.get(fold(text.strip()))

    def starter_manual(self, language: str) -> Manual:
        return self.manual.get(language.partition("-")[0]) or self.manual.get("en") or Manual()

    @model_validator(mode="before")
    @classmethod
    def _allow_bare_names(cls, data: Any) -> Any:
        """`labels: [Yes, No]` is short for `labels: [{name: Yes}, {name: No}]`; fields likewise."""
        if not isinstance(data, dict):
            return data
        spelt_out = dict(data)
        for key in ("fields", "labels"):
            if isinstance(data.get(key), list):
                spelt_out[key] = [{"name": part} if isinstance(part, str) else part for part in data[key]]
        return spelt_out

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_targets()
        self._check_grades()
        for prompt in self.prompts.values():
            prompt.check(self.judged)
        self._check_names()
        self._check_export()
        self._check_examples()
        return self

    def _check_targets(self) -> None:
        unmarked = {field.name for field in self.fields} - self.targets.keys()
        if any(target.word not in unmarked for target in self.targets.values()):
            raise ValueError("a target's word must be another of the task's fields")

    def _check_grades(self) -> None:
        grades = [label for label in self.labels if label.side]
        is_graded = self.rule == "graded"
        has_outcomes_to_choose = len(self.outcomes) > 1
        if is_graded != has_outcomes_to_choose or bool(grades) != bool(self.outcomes):
            raise ValueError("the graded rule, two or more outcomes and labels with a side go together")
        outcomes = [outcome.name for outcome in self.outcomes]
        if any(label.side not in outcomes or not label.name.isdecimal() for label in grades):
            raise ValueError(
                "a label with a side must be named by its grade, and the side must be an outcome"
            )

    def _check_names(self) -> None:
        reserved = [*ITEM_VALUES, "author", "voter", "votes"]
        spellings = [spelling for label in self.labels for spelling in label.spellings]
        _refuse_repeats("field name", [*self.value_names, *reserved], "or is reserved")
        _refuse_repeats("field title", [field.heading for field in self.fields])
        _refuse_repeats("label name or alias", spellings)
        _refuse_repeats("key", [*self.keys, *_PAGE_KEYS], "or is taken by undo, skip or the manual")
        if self.find_label(UNDECIDED) is not None:
            raise ValueError(f"{UNDECIDED} is an outcome and cannot be a label")

    def _check_export(self) -> None:
        values = [*self.value_names, *ITEM_VALUES]
        for heading, value in self.export.items():
            if value not in values:
                known = ", ".join(values)
                raise ValueError(f'the export column "{heading}" shows "{value}", which is none of: {known}')

    def _check_examples(self) -> None:
        texts = {field.name for field in self.fields}
        for manual in self.manual.values():
            for example in manual.examples:
                if set(example.fields) != texts or example.label not in self.label_names:
                    raise ValueError(
                        "each example of the manual needs the task's fields and one of its labels"
                    )


def _refuse_repeats(what: str, values: Iterable[str], or_else: str = "") -> None:
    for value, times in Counter(values).items():
        if times > 1:
            raise ValueError(f'the {what} "{value}" is used twice {or_else}'.strip())

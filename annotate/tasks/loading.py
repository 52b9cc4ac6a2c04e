"""Reading task definitions from YAML or JSON."""

import re
from collections.abc import Hashable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pydantic
import yaml

from annotate.tasks.definition import ITEM_VALUES, Prompt, Task
from tercet.base.text import fold, quote
from tercet.errors import TercetError

_BUILTIN = Path(__file__).parent / "builtin"
MAX_TASK_BYTES = 1_000_000
MAX_MANUAL_CHARACTERS = 100_000
_MAX_EXAMPLES = 1000
_MAX_DEPTH = 20
# With each alias written out.
_MAX_VALUES = 100_000
_MAX_CHARACTERS = 5_000_000
_PROBLEMS_SHOWN = 50
_Definition = TypeVar("_Definition", Task, Prompt)


@cache
def builtin_tasks() -> dict[str, Task]:
    tasks = [parse_task(path.read_bytes(), origin=path.name) for path in sorted(_BUILTIN.glob("*.yaml"))]
    return {task.name: task for task in tasks}


def load_task(name_or_file: str | Path) -> Task:
    """The built-in task of that name, or the one defined in that file."""
    if task := builtin_tasks().get(str(name_or_file).lower()):
        return task
    path = Path(name_or_file)
    if not path.is_file():
        known = ", ".join(builtin_tasks())
        raise TercetError(f"{quote(str(name_or_file))} is neither a file nor a built-in task ({known}).")
    with path.open("rb") as file:
        return parse_task(file.read(MAX_TASK_BYTES + 1), origin=path.name)


def parse_task(content: bytes, *, origin: str = "The task definition") -> Task:
    task = _parse(Task, content, origin)
    # Not a rule of Task itself, by which stored projects and releases are read too.
    for language, manual in task.manual.items():
        if len(manual.text) > MAX_MANUAL_CHARACTERS:
            raise TercetError(
                f"{origin}, manual {language} text: This has {len(manual.text):,} characters, "
                f"and the limit is {MAX_MANUAL_CHARACTERS:,}. Shorten it."
            )
        if len(manual.examples) > _MAX_EXAMPLES:
            raise TercetError(
                f"{origin}, manual {language} examples: The limit is {_MAX_EXAMPLES:,}. Keep the best."
            )
    return task


def task_from_words(*, title: str, texts: str, question: str, labels: str) -> Task:
    """A task as typed into a form: its texts' titles with commas between, and a `name: explanation` a line."""
    fields = []
    headings = [heading.strip() for heading in re.split("[,;]", texts) if heading.strip()]
    for number, heading in enumerate(headings, 1):
        name = re.sub("[^a-z0-9]+", "_", fold(heading)).strip("_")[:40]
        usable = name[:1].isalpha() and name not in ITEM_VALUES
        fields.append({"name": name if usable else f"text{number}", "title": heading})
    listed = []
    for line in labels.splitlines():
        if line.strip():
            label_name, _, explanation = line.partition(":")
            listed.append({"name": label_name, "explanation": explanation.strip()})
    definition = {"name": "own", "title": title, "question": question, "fields": fields, "labels": listed}
    return parse_task(yaml.safe_dump(definition).encode(), origin="Your task")


def parse_prompt(content: bytes, *, task: Task, origin: str = "The prompt") -> Prompt:
    prompt = _parse(Prompt, content, origin)
    try:
        prompt.check(task)
    except ValueError as error:
        raise TercetError(f"{origin}: {error}.") from None
    return prompt


def _parse(kind: type[_Definition], content: bytes, origin: str) -> _Definition:
    if len(content) > MAX_TASK_BYTES:
        raise TercetError(f"{origin}: a definition may be 1 MB at most.")
    try:
        return kind.model_validate(yaml.load(content, Loader=_TextLoader))
    except _PastLimit as error:
        raise TercetError(f"{origin}, {error}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise TercetError(f"{origin} is not YAML or JSON in UTF-8: {' '.join(str(error).split())}") from None
    except pydantic.ValidationError as error:
        problems = [_describe(origin, problem["loc"], problem["msg"]) for problem in error.errors()]
        if len(problems) > _PROBLEMS_SHOWN:
            problems[_PROBLEMS_SHOWN:] = [f"{origin}: There are more errors, {len(problems):,} in all."]
        raise TercetError("\n".join(problems)) from None


class _PastLimit(Exception):
    pass


class _Size(NamedTuple):
    values: int
    characters: int


class _TextLoader(yaml.BaseLoader):
    """Keeps every value as text, so that labels called Yes, No or 0 stay as they were typed.

    It also counts what it reads. An alias repeats what its anchor holds, so a few lines can stand for gigabytes.
    """

    def __init__(self, stream: bytes) -> None:
        super().__init__(stream)
        self._depth = 0
        self._size = _Size(0, 0)
        self._size_of_anchor: dict[str, _Size] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        event = self.peek_event()
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            self._add(self._size_of_anchor.get(event.anchor or "", _Size(1, 0)), line)
            return super().compose_node(parent, index)
        if self._depth == _MAX_DEPTH:
            raise _PastLimit(f"line {line}: This is nested past the limit of {_MAX_DEPTH} deep.")
        before = self._size
        characters = len(event.value) if isinstance(event, yaml.ScalarEvent) else 0
        self._add(_Size(1, characters), line)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if event.anchor:
            self._size_of_anchor[event.anchor] = _Size(
                self._size.values - before.values, self._size.characters - before.characters
            )
        return node

    def _add(self, size: _Size, line: int) -> None:
        self._size = _Size(self._size.values + size.values, self._size.characters + size.characters)
        if self._size.values > _MAX_VALUES or self._size.characters > _MAX_CHARACTERS:
            raise _PastLimit(
                f"line {line}: With its aliases written out, this is past the limit of "
                f"{_MAX_VALUES:,} values or {_MAX_CHARACTERS:,} characters. Shorten it."
            )

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key is given twice", problem_mark=node.start_mark)
        return mapping


def _describe(origin: str, location: tuple[int | str, ...], message: str) -> str:
    steps = " ".join(str(step + 1) if isinstance(step, int) else step for step in location)
    where = f"{origin}, {steps}" if steps else origin
    return f"{where}: {message.removeprefix('Value error, ')}."

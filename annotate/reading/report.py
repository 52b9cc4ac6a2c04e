"""What reading a file found: how it was understood, and everything that is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from tercet.base.text import counted, quote
from tercet.errors import TercetError

_MAX_CAUSES = 10_000
# A cause shared by more rows than this takes one line, with the rows as ranges.
_LISTED_SINGLY = 20


class Problem(NamedTuple):
    """`option` is the reading option that settles it, as the command line spells it."""

    text: str
    column: str = ""
    option: str = ""


class Refusal(Exception):
    """Raised inside the reader for one row, or for a file that cannot be read on."""

    def __init__(self, text: str, *, row: int = 0, column: str = "", option: str = "") -> None:
        self.problem = Problem(text, column, option)
        self.row = row


class Finding(NamedTuple):
    where: str
    text: str
    option: str


@dataclass
class Report:
    name: str
    notes: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # each heading, and what it was taken for
    examples: dict[str, str] = field(default_factory=dict)  # each heading, and its first value
    items: int = 0
    votes: int = 0
    complete: int = 0  # items that need no more votes
    _errors: dict[Problem, list[int]] = field(default_factory=dict)
    _warnings: dict[Problem, list[int]] = field(default_factory=dict)

    def error(self, problem: Problem, row: int = 0) -> None:
        self._errors.setdefault(problem, []).append(row)
        if len(self._errors) == _MAX_CAUSES:
            self._errors[Problem(f"Reading stopped after {_MAX_CAUSES:,} different errors.")] = [row]
            raise ReadError(self)

    def warn(self, problem: Problem, row: int = 0) -> None:
        if len(self._warnings) >= _LISTED_SINGLY and row and problem not in self._warnings:
            problem = Problem("More warnings like those above.")
        self._warnings.setdefault(problem, []).append(row)

    def count(self, complete: bool, votes: int, *, sign: int = 1) -> None:
        self.items += sign
        self.votes += sign * votes
        self.complete += sign * complete

    def check(self) -> None:
        if self._errors:
            raise ReadError(self)

    @property
    def errors(self) -> list[Finding]:
        return _findings(self._errors)

    @property
    def warnings(self) -> list[Finding]:
        return _findings(self._warnings)

    @property
    def contents(self) -> str:
        return f"{counted(self.items, 'item')} with {counted(self.votes, 'vote')}"

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "notes": self.notes,
            "columns": [[column, meaning, self.examples[column]] for column, meaning in self.columns.items()],
            "contents": self.contents,
            "item_count": self.items,
            "complete": self.complete,
            "errors": [finding._asdict() for finding in self.errors],
            "warnings": [finding._asdict() for finding in self.warnings],
        }

    def line(self, finding: Finding) -> str:
        where = f"{self.name}, {finding.where}" if finding.where else self.name
        return f"{where}: {finding.text}{f' Option: {finding.option}' if finding.option else ''}"


class ReadError(TercetError):
    """The file cannot be used as it is. `report` holds every cause."""

    def __init__(self, report: Report) -> None:
        super().__init__(report.name)
        self.report = report

    def __str__(self) -> str:
        lines = [self.report.line(error) for error in self.report.errors]
        lines += [f"Warning: {self.report.line(warning)}" for warning in self.report.warnings]
        return "\n".join(lines)


def _findings(problems: dict[Problem, list[int]]) -> list[Finding]:
    located = []
    for problem, rows in problems.items():
        for group in [rows] if len(rows) > _LISTED_SINGLY else [[row] for row in rows]:
            where = [f"row{'s' if len(group) > 1 else ''} {', '.join(_ranges(group))}"] if group[0] else []
            if problem.column:
                where.append(f"column {quote(problem.column)}")
            located.append((group[0], Finding(", ".join(where), problem.text, problem.option)))
    return [finding for _, finding in sorted(located, key=lambda pair: pair[0])]


def _ranges(rows: list[int]) -> Iterator[str]:
    for _, pairs in groupby(enumerate(sorted(set(rows))), key=lambda pair: pair[1] - pair[0]):
        run = [row for _, row in pairs]
        yield str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}"

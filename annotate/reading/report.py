"""What reading a file found: how it was understood, and everything that is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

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


class FindingJson(TypedDict):
    where: str
    text: str
    option: str


class ReportJson(TypedDict):
    """A report as jobs store it and the API sends it."""

    name: str
    notes: list[str]
    columns: list[list[str]]  # each heading, what it was taken for, and its first value
    contents: str
    item_count: int
    complete: int
    errors: list[FindingJson]
    warnings: list[FindingJson]


class Finding(NamedTuple):
    """A problem, with the rows and the column that have it."""

    where: str
    text: str
    option: str

    def as_json(self) -> FindingJson:
        return {"where": self.where, "text": self.text, "option": self.option}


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
        """Count one item in, or with a sign of -1 out again."""
        self.items += sign
        self.votes += sign * votes
        if complete:
            self.complete += sign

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

    def as_json(self) -> ReportJson:
        return {
            "name": self.name,
            "notes": self.notes,
            "columns": [[column, meaning, self.examples[column]] for column, meaning in self.columns.items()],
            "contents": self.contents,
            "item_count": self.items,
            "complete": self.complete,
            "errors": [finding.as_json() for finding in self.errors],
            "warnings": [finding.as_json() for finding in self.warnings],
        }

    def line(self, finding: Finding) -> str:
        where = f"{self.name}, {finding.where}" if finding.where else self.name
        option = f" Option: {finding.option}" if finding.option else ""
        return f"{where}: {finding.text}{option}"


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
    """In the order of their first rows."""
    by_first_row: dict[int, list[Finding]] = {}
    for problem, rows in problems.items():
        groups = [rows] if len(rows) > _LISTED_SINGLY else [[row] for row in rows]
        for group in groups:
            finding = Finding(_where(group, problem.column), problem.text, problem.option)
            by_first_row.setdefault(group[0], []).append(finding)
    return [finding for row in sorted(by_first_row) for finding in by_first_row[row]]


def _where(rows: list[int], column: str) -> str:
    """Row 0 stands for the whole file."""
    parts = []
    if rows[0]:
        noun = "rows" if len(rows) > 1 else "row"
        parts.append(f"{noun} {', '.join(_ranges(rows))}")
    if column:
        parts.append(f"column {quote(column)}")
    return ", ".join(parts)


def _ranges(rows: list[int]) -> Iterator[str]:
    spans: list[list[int]] = []
    for row in sorted(set(rows)):
        if spans and spans[-1][-1] == row - 1:
            spans[-1].append(row)
        else:
            spans.append([row])
    for span in spans:
        yield str(span[0]) if len(span) == 1 else f"{span[0]}–{span[-1]}"

"""Turning one row into one item."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from annotate.imported import Given, ImportedItem, ImportedVote, digest_of
from annotate.reading import cells
from annotate.reading.layout import Layout, VoteColumn
from annotate.reading.report import Problem, Refusal, Report
from annotate.reading.table import Cells, is_empty
from annotate.reading.targets import doubt_about, locate
from annotate.tasks import Fields, Task
from annotate.tasks.definition import Target
from annotate.tasks.headings import EXTRA_VOTE
from tercet.base.text import quote

_GUARDED = ("'=", "'+", "'-", "'@")
_GUARD_WARNING = Problem("A text begins with the apostrophe that guards a CSV against formulas. It is kept.")


_vote = lru_cache(maxsize=4096)(ImportedVote)  # equal votes are then one object, and pickled once


def split_name(cell: Any) -> str:
    name = cells.name(cell).lower()
    if not re.fullmatch(r"\w{0,40}", name) or name == "all":  # the Hub reserves "all"
        raise Refusal(f"{quote(name)} cannot name a split. Use up to 40 letters, digits and underscores.")
    return name


class _Grade(NamedTuple):
    value: float
    side: int  # the outcome that it votes for


class RowParser:
    """Reports every fault of a row, so that one round of corrections is enough."""

    def __init__(self, *, task: Task, layout: Layout, split: str, report: Report) -> None:
        self._task = task
        self._layout = layout
        self._split = split
        self._report = report
        self._labels: dict[str, int] = {}  # by the text of a cell, for those seen so far
        # The row that is being parsed.
        self._row = 0
        self._cells: Cells = {}
        self._failed = False
        self.uncounted = 0  # votes that the file marks as not counted

    def parse(self, row: int, row_cells: Cells) -> ImportedItem | None:
        """None if the row has a fault, which is then in the report."""
        self._row = row
        self._cells = row_cells
        self._failed = False
        roles = self._layout.roles
        item = ImportedItem(
            row=row,
            id=self._read(roles["id"], cells.name) if "id" in roles else "",
            fields={field.name: self._read(roles[field.name], cells.sentence) for field in self._task.fields},
            source=self._read(roles["source"], cells.name) if "source" in roles else "",
            split=self._read(roles["split"], self._own_split) if "split" in roles else self._split,
            votes=[vote for column in self._layout.votes for vote in self._votes(column)],
            given=self._given() if "label" in roles else None,
            extras={
                column: self._read(column, cells.storable)
                for column in self._layout.extras
                if not is_empty(row_cells.get(column))
            },
        )
        if item.votes and self._flag(EXTRA_VOTE):
            item.extra_votes = 1  # only a file with one row a vote has flags
        if "score" in roles:
            self._add_score(item)
        for name, target in self._task.targets.items():
            if item.fields[name] and item.fields[target.word]:
                self._read(roles[name], partial(self._locate, target=target, fields=item.fields))
        if self._failed:
            return None
        if any(str(text).startswith(_GUARDED) for text in item.fields.values()):
            self._report.warn(_GUARD_WARNING, row)
        item.digest = digest_of(item.fields)
        return item

    def _read(self, column: str, reader: Callable[[Any], Any]) -> Any:
        try:
            return reader(self._cells.get(column))
        except Refusal as refusal:
            self._failed = True
            self._report.error(refusal.problem._replace(column=column), self._row)
            return None

    def _locate(self, cell: Any, *, target: Target, fields: Fields) -> None:
        roles = self._layout.roles
        text = cells.sentence(cell)
        word = fields[target.word]
        start_cell = self._cells.get(roles.get(target.start, ""))
        end_cell = self._cells.get(roles.get(target.end, ""))
        start, end = locate(text, word, start_cell, end_cell)
        fields[target.start] = start
        fields[target.end] = end
        if doubt := doubt_about(text, word, start, end):
            self._report.warn(Problem(doubt), self._row)

    def _own_split(self, cell: Any) -> str:
        own = split_name(cell)
        if own and self._split and own != self._split:
            raise Refusal(
                f"The file says {quote(own)}, but {quote(self._split)} was asked for.", option="--split"
            )
        return own or self._split

    def _label(self, cell: Any) -> int:
        if not isinstance(cell, str):
            return cells.label(cell, self._task)
        if cell not in self._labels:
            self._labels[cell] = cells.label(cell, self._task)
        return self._labels[cell]

    def _votes(self, column: VoteColumn) -> Iterator[ImportedVote]:
        cell = self._cells.get(column.column)
        if is_empty(cell):
            return
        voter = column.voter
        if column.voter_column:
            voter = self._read(column.voter_column, cells.name) or column.voter
        if not column.is_list:
            if self._flag("counted") is False:
                self.uncounted += 1
            else:
                by_author = column.by_author or bool(self._flag("by_author"))
                yield _vote(self._read(column.column, self._label), voter, by_author)
            return
        labels = self._read(column.column, self._label_list) or []
        for index, label in enumerate(labels):
            if label is not None:
                by_author = column.by_author and index == 0
                yield _vote(label, voter if by_author else "", by_author)

    def _flag(self, name: str) -> bool | None:
        column = self._layout.flags.get(name)
        return self._read(column, _true_or_false) if column else None

    def _label_list(self, cell: Any) -> list[int | None]:
        return [None if is_empty(entry) else self._label(entry) for entry in cells.listed(cell)]

    def _grades(self) -> list[_Grade]:
        """Lowest first."""
        pairs = zip(self._task.labels, self._task.sides, strict=True)
        return sorted(_Grade(float(label.name), side) for label, side in pairs if side is not None)

    def _add_score(self, item: ImportedItem) -> None:
        """A score gives the verdict, unless the file states another label, or says whether the item is gold."""
        roles = self._layout.roles
        item.score = self._read(roles["score"], self._score)
        if item.score is None:
            return
        implied = self._given_by(item.score)
        if not item.given or (item.given.label == implied.label and "gold" not in roles):
            item.given = implied

    def _score(self, cell: Any) -> float | None:
        score = cells.number(cell)
        if score is None:
            return None
        grades = self._grades()
        lowest = grades[0].value
        highest = grades[-1].value
        if not lowest <= score <= highest:
            raise Refusal(f"{score:g} is not between the grades {lowest:g} and {highest:g}.")
        return score

    def _given_by(self, score: float) -> Given:
        """A score between the grades of two sides belongs to neither. One between any two grades is not gold."""
        grades = self._grades()
        below = max(grade for grade in grades if grade.value <= score)
        above = min(grade for grade in grades if grade.value >= score)
        if below.side != above.side:
            return Given("undecided", None)
        return Given("gold" if below == above else "majority", below.side)

    def _given(self) -> Given | None:
        roles = self._layout.roles
        cell = self._cells.get(roles["label"])
        if is_empty(cell):
            return None
        undecided = cells.is_undecided(cell) and cells.find_label(cell, self._task.judged) is None
        gold = True
        if "gold" in roles:
            gold = self._read(roles["gold"], partial(self._is_gold, undecided=undecided))
        if undecided:
            return Given("undecided", None)
        label = self._read(roles["label"], partial(cells.label, task=self._task.judged))
        return Given("gold" if gold else "majority", label)

    def _is_gold(self, cell: Any, *, undecided: bool) -> bool:
        if is_empty(cell):
            if not undecided:
                warning = Problem("An empty cell is read as No.", self._layout.roles["gold"])
                self._report.warn(warning, self._row)
            return False
        answer = cells.yes_or_no(cell)
        if answer is None:
            raise Refusal(f"{quote(cells.word(cell))} is neither Yes nor No.")
        if answer and undecided:
            raise Refusal("An undecided item cannot be gold.")
        return answer


def _true_or_false(cell: Any) -> bool | None:
    answer = cells.yes_or_no(cell)
    if answer is None and not is_empty(cell):
        raise Refusal(
            f"{quote(cells.word(cell))} is neither True nor False. "
            "Correct it, or rename the column if it says something else."
        )
    return answer

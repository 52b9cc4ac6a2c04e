"""Matching a file's columns to roles, by their headings or as the user says."""

import re

from annotate.reading import names
from annotate.reading.options import ReadingOptions
from annotate.reading.report import Problem, Refusal, Report
from annotate.reading.table import Samples
from tercet.base.text import quote, suggest


class Columns:
    """Hands out each of a file's columns to at most one role."""

    def __init__(self, samples: Samples, mapping: dict[str, str]) -> None:
        self.samples = samples
        self.mapped = {role: self.named(column) if column else "" for role, column in mapping.items()}
        chosen = [column for column in self.mapped.values() if column]
        twice = [column for column in chosen if chosen.count(column) > 1]
        if twice:
            raise Refusal("This column is given two meanings.", column=twice[0], option="--map FIELD=COLUMN")
        self.free = [column for column in samples if column not in chosen]

    def named(self, heading: str) -> str:
        """The column that the user means by this heading."""
        if heading in self.samples:
            return heading
        matches = [column for column in self.samples if names.plain(column) == names.plain(heading)]
        if len(matches) != 1:
            raise Refusal(f"There is no column {quote(heading)}. {suggest(heading, self.samples)}")
        return matches[0]

    def take(self, role: str, usual: tuple[str, ...], *, best_first: bool = False) -> str:
        """The column for a role, or "". Rivals are refused, unless an earlier usual name settles it."""
        if role in self.mapped:
            return self.mapped[role]
        return self.recognise(role, usual, best_first=best_first)

    def assume(self, role: str, column: str) -> None:
        """Give a role this column, unless the user has spoken of either."""
        if role not in self.mapped and column in self.free:
            self.mapped[role] = column
            self.free.remove(column)

    def recognise(self, role: str, usual: tuple[str, ...], *, best_first: bool = False) -> str:
        """As `take`, but by the headings alone."""
        found = [column for name in usual for column in self.free if _stem(column) == name]
        if not found:
            return ""
        if best_first:
            found = [column for column in found if _stem(column) == _stem(found[0])]
        filled = [column for column in found if self.samples[column]]  # an empty column is no rival
        if len(filled) > 1:
            rivals = " and ".join(map(quote, filled))
            raise Refusal(
                f"The columns {rivals} could each be the {role}. Say which.", option=f"--map {role}=COLUMN"
            )
        chosen = filled[0] if filled else found[0]
        self.free.remove(chosen)
        return chosen


def _stem(column: str) -> str:
    """A plain heading without the number that a repeated one is given."""
    return names.plain(re.sub(r" \(\d+\)$", "", column))


def take_fields(columns: Columns, usual: dict[str, tuple[str, ...]], report: Report) -> dict[str, str]:
    roles = {role: columns.take(role, spellings) for role, spellings in usual.items()}
    for role, column in roles.items():
        if not column:
            there = ", ".join(map(quote, list(columns.samples)[:20]))
            text = f"No column holds the {role}. The columns are {there}. Say which it is."
            report.error(Problem(text, option=f"--map {role}=COLUMN"))
    report.check()
    return roles


def checked_mapping(options: ReadingOptions, roles: list[str]) -> dict[str, str]:
    by_plain = {names.plain(role): role for role in roles}
    for role in options.mapping:
        if names.plain(role) not in by_plain:
            raise Refusal(
                f"{quote(role)} is not a field. {suggest(role, roles)}", option="--map FIELD=COLUMN"
            )
    return {by_plain[names.plain(role)]: column for role, column in options.mapping.items()}

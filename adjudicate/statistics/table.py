"""The votes that agreement is measured on, and agreement in each slice of them."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adjudicate.agreement import Scale, measure_agreement
from adjudicate.statistics.cohen import cohen_kappa

NONE = -1
_SOURCES = 30
_PERIODS = 8
_PAIRS = 2000


@dataclass(frozen=True)
class VoteTable:
    """A row for each item that has its first N votes, and a column for each of those votes."""

    given: NDArray  # the label, or NONE for "cannot decide"
    voters: NDArray  # the person, or NONE if anonymous
    by_author: NDArray
    sources: NDArray  # for each item, its place in `source_names`
    days: NDArray  # for each item, the ordinal of the day of its last vote, or NONE if all were imported
    source_names: list[str]
    labels: int
    scale: Scale

    @cached_property
    def counts(self) -> NDArray:
        return self._counts(self.given)

    def agreement(self, counts: NDArray, scale: Scale | None = None) -> dict[str, Any]:
        counts = counts[counts.sum(axis=1) > 1]
        codes = counts @ (self.given.shape[1] + 1) ** np.arange(counts.shape[1])
        _, first, items = np.unique(codes, return_index=True, return_counts=True)
        tallies = dict(zip(map(tuple, counts[first].tolist()), items.tolist(), strict=True))
        return {
            name: f.as_json() for name, f in measure_agreement(tallies, scale=scale or self.scale).items()
        }

    def without_author(self) -> dict[str, Any] | None:
        blind = self._counts(np.where(self.by_author, NONE, self.given))
        return self.agreement(blind) if self.by_author.any() else None

    def by_source(self) -> list[tuple[str, dict[str, Any]]]:
        largest = [source for source, _ in Counter(self.sources.tolist()).most_common(_SOURCES)]
        slices = [(self.source_names[s], self.agreement(self.counts[self.sources == s])) for s in largest]
        return slices if len(slices) > 1 else []

    def over_time(self) -> list[tuple[str, dict[str, Any]]]:
        days = np.unique(self.days[self.days != NONE])
        slices = []
        for period in np.array_split(days, min(len(days), _PERIODS)) if len(days) > 1 else ():
            ends = dict.fromkeys(date.fromordinal(day).isoformat() for day in (period[0], period[-1]))
            slices.append((" to ".join(ends), self.agreement(self.counts[np.isin(self.days, period)])))
        return slices

    def by_label(self) -> list[dict[str, Any]]:
        """Fleiss' kappa of each label against all the others together."""
        totals = self.counts.sum(axis=1)
        figures = [
            self.agreement(np.column_stack([own, totals - own]))["fleiss_kappa"] for own in self.counts.T
        ]
        unused = {
            "value": None,
            "low": None,
            "high": None,
            "n": len(totals),
            "reason": "Nobody chose this label.",
        }
        return [figure if own.any() else unused for figure, own in zip(figures, self.counts.T, strict=True)]

    def confusions(self) -> list[list[int]]:
        """How many pairs of votes on one item hold each two labels."""
        pairs = self.counts.T @ self.counts
        np.fill_diagonal(pairs, (self.counts * (self.counts - 1)).sum(axis=0) // 2)
        return [[int(count) for count in row] for row in pairs]

    def pairs(self) -> list[dict[str, Any]]:
        """Cohen's kappa for each two people who share items, those who share most first."""
        people, cells = int(self.voters.max(initial=0)) + 1, self.labels**2
        codes = [np.zeros(0, dtype=np.int64)]
        for columns in map(list, combinations(range(self.given.shape[1]), 2)):
            voters, given = self.voters[:, columns], self.given[:, columns]
            known = (
                (voters != NONE).all(axis=1) & (given != NONE).all(axis=1) & (voters[:, 0] != voters[:, 1])
            )
            order = voters[known].argsort(axis=1)
            voters, given = (np.take_along_axis(values[known], order, axis=1) for values in (voters, given))
            codes.append((voters @ [people, 1]) * cells + given @ [self.labels, 1])
        tables: dict[int, NDArray] = {}
        for code, count in zip(*np.unique(np.concatenate(codes), return_counts=True), strict=True):
            tables.setdefault(int(code) // cells, np.zeros(cells))[code % cells] = count
        return [
            {"people": divmod(pair, people), **cohen_kappa(tables[pair].reshape(self.labels, -1)).as_json()}
            for pair in sorted(tables, key=lambda pair: -tables[pair].sum())[:_PAIRS]
        ]

    def _counts(self, given: NDArray) -> NDArray:
        return np.stack([(given == label).sum(axis=1) for label in range(self.labels)], axis=1)

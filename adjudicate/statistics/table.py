"""The votes that agreement is measured on, and agreement in each slice of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from adjudicate.agreement import (
    AgreementJson,
    Estimate,
    EstimateJson,
    Scale,
    agreement_json,
    measure_agreement,
)
from adjudicate.statistics.cohen import cohen_kappa

NONE = -1
_SOURCES = 30
_PERIODS = 8
_PAIRS = 2000


class PairKappa(EstimateJson):
    """Cohen's kappa between two people."""

    people: tuple[int, int]


@dataclass(frozen=True)
class VoteTable:
    """A row for each item that has its first N votes, and a column for each of those votes."""

    given: NDArray  # the label, or NONE for "cannot decide"
    voters: NDArray  # the person, or NONE if anonymous
    by_author: NDArray
    sources: NDArray  # for each item, its index in `source_names`
    days: NDArray  # for each item, the ordinal of the day of its last vote, or NONE if all were imported
    source_names: list[str]
    labels: int
    scale: Scale

    @cached_property
    def counts(self) -> NDArray:
        return self._counts(self.given)

    def agreement(self, counts: NDArray, scale: Scale | None = None) -> AgreementJson:
        counts = counts[counts.sum(axis=1) > 1]
        # Each tally becomes the digits of one number, as numpy finds equal numbers faster than equal rows.
        base = self.given.shape[1] + 1
        codes = counts @ base ** np.arange(counts.shape[1])
        _, first, items = np.unique(codes, return_index=True, return_counts=True)
        tallies = dict(zip(map(tuple, counts[first].tolist()), items.tolist(), strict=True))
        return agreement_json(measure_agreement(tallies, scale=scale or self.scale))

    def without_author(self) -> AgreementJson | None:
        if not self.by_author.any():
            return None
        blind = np.where(self.by_author, NONE, self.given)
        return self.agreement(self._counts(blind))

    def by_source(self) -> list[tuple[str, AgreementJson]]:
        largest = Counter(self.sources.tolist()).most_common(_SOURCES)
        if len(largest) < 2:
            return []
        slices = []
        for source, _ in largest:
            counts = self.counts[self.sources == source]
            slices.append((self.source_names[source], self.agreement(counts)))
        return slices

    def over_time(self) -> list[tuple[str, AgreementJson]]:
        days = np.unique(self.days[self.days != NONE])
        if len(days) < 2:
            return []
        slices = []
        for period in np.array_split(days, min(len(days), _PERIODS)):
            first = date.fromordinal(period[0]).isoformat()
            last = date.fromordinal(period[-1]).isoformat()
            name = first if first == last else f"{first} to {last}"
            counts = self.counts[np.isin(self.days, period)]
            slices.append((name, self.agreement(counts)))
        return slices

    def by_label(self) -> list[EstimateJson]:
        """Fleiss' kappa of each label against all the others together."""
        totals = self.counts.sum(axis=1)
        figures = []
        for own in self.counts.T:
            if own.any():
                against_the_rest = np.column_stack([own, totals - own])
                figures.append(self.agreement(against_the_rest)["fleiss_kappa"])
            else:
                figures.append(Estimate(None, n=len(totals), reason="Nobody chose this label.").as_json())
        return figures

    def confusions(self) -> list[list[int]]:
        """How many pairs of votes on one item hold each two labels."""
        pairs = self.counts.T @ self.counts
        np.fill_diagonal(pairs, (self.counts * (self.counts - 1)).sum(axis=0) // 2)
        return [[int(count) for count in row] for row in pairs]

    def pairs(self) -> list[PairKappa]:
        """Cohen's kappa for each two people who share items, those who share most first."""
        tables = self._pair_tables()
        most_shared = sorted(tables, key=lambda people: -tables[people].sum())[:_PAIRS]
        return [{"people": people, **cohen_kappa(tables[people]).as_json()} for people in most_shared]

    def _pair_tables(self) -> dict[tuple[int, int], NDArray]:
        """For each two people, the lower number first, how often the one gave each label and the other each."""
        people = int(self.voters.max(initial=0)) + 1
        cells = self.labels**2
        # Two votes on one item become one number, made of both people and both labels, so that numpy can count them.
        codes = [np.zeros(0, dtype=np.int64)]
        for columns in map(list, combinations(range(self.given.shape[1]), 2)):
            voters = self.voters[:, columns]
            given = self.given[:, columns]
            two_people = (voters != NONE).all(axis=1) & (voters[:, 0] != voters[:, 1])
            known = two_people & (given != NONE).all(axis=1)
            order = voters[known].argsort(axis=1)
            voters = np.take_along_axis(voters[known], order, axis=1)
            given = np.take_along_axis(given[known], order, axis=1)
            codes.append((voters @ [people, 1]) * cells + given @ [self.labels, 1])
        distinct, counts = np.unique(np.concatenate(codes), return_counts=True)
        tables: defaultdict[tuple[int, int], NDArray] = defaultdict(
            lambda: np.zeros((self.labels, self.labels))
        )
        for code, count in zip(distinct.tolist(), counts.tolist(), strict=True):
            pair, cell = divmod(code, cells)
            table = tables[divmod(pair, people)]
            table[divmod(cell, self.labels)] = count
        return tables

    def _counts(self, given: NDArray) -> NDArray:
        return np.stack([(given == label).sum(axis=1) for label in range(self.labels)], axis=1)

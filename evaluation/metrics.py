"""Accuracy and macro-F1 with intervals, and a paired test between two systems.

Items that share a premise or a lemma are not independent, so whole groups are resampled.

Field and Welsh (2007), "Bootstrapping clustered data".
Yeh (2000), "More accurate tests for the statistical significance of result differences".
"""

from collections.abc import Hashable, Iterable, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adjudicate.agreement import Estimate

_DRAWS = 2000
_FLIPS = 10_000
_DRAW_BATCHES = 20  # so that not all draws are in memory at once


class Outcome(NamedTuple):
    group: Hashable
    truth: int
    answer: int | None  # with none, the item is wrong

    @property
    def right(self) -> bool:
        return self.answer == self.truth


class Comparison(NamedTuple):
    difference: Estimate  # the first system's accuracy less the second's
    p_value: float
    only_first: int  # items that the first got right and the second wrong
    only_second: int
    groups: int


def measure(outcomes: Sequence[Outcome], *, labels: int, seed: int = 0) -> dict[str, Estimate]:
    """Macro-F1 is over the labels that occur as truth or answer, as scikit-learn has it."""
    if not outcomes:
        return dict.fromkeys(
            ("accuracy", "macro_f1"), Estimate(None, reason="No item has a label to score against.")
        )
    one_hot = np.eye(labels + 1)[:, :labels]  # the last row is no answer
    truths = one_hot[[outcome.truth for outcome in outcomes]]
    answers = one_hot[[labels if outcome.answer is None else outcome.answer for outcome in outcomes]]
    by_group = _sum_by_group(outcomes, np.hstack([truths * answers, truths, answers]))
    hits, true, answered = np.split(_resampled(by_group, seed), 3, axis=1)
    with np.errstate(invalid="ignore"):
        macro_f1 = np.nanmean(2 * hits / (true + answered), axis=1)
    figures = {"accuracy": hits.sum(axis=1) / true.sum(axis=1), "macro_f1": macro_f1}
    return {name: _estimate(values, len(outcomes), len(by_group)) for name, values in figures.items()}


def share(right: int, items: int) -> Estimate:
    """With Wilson's (1927) 95% interval, which unlike a bootstrap's keeps a width when every answer is right."""
    if not items:
        return Estimate(None, reason="There is no item to measure on.")
    quantile = NormalDist().inv_cdf(0.975)
    centre = right + quantile**2 / 2
    reach = quantile * (right * (items - right) / items + quantile**2 / 4) ** 0.5
    low = (centre - reach) / (items + quantile**2)
    high = (centre + reach) / (items + quantile**2)
    return Estimate(right / items, max(low, 0), min(high, 1), items)


def spearman(rows: Sequence[tuple[Hashable, float, float]], *, seed: int = 0) -> Estimate:
    """The correlation of ranks (Spearman 1904). Each row is a group, the true score and the system's."""
    from scipy.stats import rankdata  # slow to import, and only graded tasks need it

    scores = np.array([row[1:] for row in rows]).reshape(-1, 2)
    if len(rows) < 2 or not np.ptp(scores, axis=0).all():
        return Estimate(None, n=len(rows), reason="A correlation needs scores that differ, on both sides.")
    group_of_row = _numbered(row[0] for row in rows)
    groups = int(group_of_row.max()) + 1

    def correlation(sample: NDArray) -> float:
        with np.errstate(invalid="ignore"):
            return np.corrcoef(rankdata(sample, axis=0).T)[0, 1]

    chance = np.random.default_rng(seed)
    draws = _DRAWS if len(rows) < 5000 else _DRAWS // 10
    values = [correlation(scores)]
    for _ in range(draws):
        times_drawn = np.bincount(chance.integers(groups, size=groups), minlength=groups)
        values.append(correlation(np.repeat(scores, times_drawn[group_of_row], axis=0)))
    defined = np.array(values)[np.isfinite(values)]
    return _estimate(defined, len(rows), groups)


def confusion(outcomes: Sequence[Outcome], *, labels: int) -> list[list[int]]:
    """A row for each true label and a column for each answer, with a last column for no answer."""
    table = [[0] * (labels + 1) for _ in range(labels)]
    for outcome in outcomes:
        column = labels if outcome.answer is None else outcome.answer
        table[outcome.truth][column] += 1
    return table


def compare(first: Sequence[Outcome], second: Sequence[Outcome], *, seed: int = 0) -> Comparison:
    """Two systems on the same items, in the same order. The p-value is two-sided, from swapping groups."""
    gains = np.array([one.right - other.right for one, other in zip(first, second, strict=True)], dtype=float)
    by_group = _sum_by_group(first, np.column_stack([gains, np.ones(len(gains))]))
    gained, items = _resampled(by_group, seed).T
    sizes, counts = np.unique(np.abs(by_group[:, 0]), return_counts=True)
    # Swapping the two systems in a group turns its gain into a loss. Groups of one size are drawn together.
    gaining = np.random.default_rng(seed).binomial(counts, 0.5, (_FLIPS, len(counts)))
    flipped = (2 * gaining - counts) @ sizes
    as_extreme = (np.abs(flipped) >= abs(gains.sum())).sum()
    p_value = (1 + as_extreme) / (1 + _FLIPS)
    difference = _estimate(gained / items, len(gains), len(by_group))
    return Comparison(
        difference,
        p_value=float(p_value),
        only_first=int((gains > 0).sum()),
        only_second=int((gains < 0).sum()),
        groups=len(by_group),
    )


def _numbered(groups: Iterable[Hashable]) -> NDArray:
    """Each group as an index, counted from 0 in order of appearance."""
    indexes: dict[Hashable, int] = {}
    return np.array([indexes.setdefault(group, len(indexes)) for group in groups], dtype=int)


def _sum_by_group(outcomes: Sequence[Outcome], rows: NDArray) -> NDArray:
    group_of_row = _numbered(outcome.group for outcome in outcomes)
    sums = np.zeros((group_of_row.max(initial=-1) + 1, rows.shape[1]))
    np.add.at(sums, group_of_row, rows)
    return sums


def _resampled(by_group: NDArray, seed: int) -> NDArray:
    """The column totals, and then those of each draw. Equal groups are drawn together, which is quicker."""
    kinds, counts = np.unique(by_group, axis=0, return_counts=True)
    chance = np.random.default_rng(seed)
    shares = counts / len(by_group)
    batch = _DRAWS // _DRAW_BATCHES
    draws = [chance.multinomial(len(by_group), shares, batch) @ kinds for _ in range(_DRAW_BATCHES)]
    return np.vstack([counts @ kinds, *draws])


def _estimate(values: NDArray, items: int, groups: int) -> Estimate:
    """The first value is the figure itself, and the others are those of the draws."""
    if groups < 2:
        return Estimate(float(values[0]), n=items, reason="Items of one group give no interval.")
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return Estimate(float(values[0]), float(low), float(high), items)

"""Accuracy and macro-F1 with intervals, and a paired test between two systems.

Items that share a premise or a lemma are not independent, so whole groups are resampled.

Field and Welsh (2007), "Bootstrapping clustered data".
Yeh (2000), "More accurate tests for the statistical significance of result differences".
"""

from collections.abc import Hashable, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adjudicate.agreement import Estimate

_DRAWS = 2000
_FLIPS = 10_000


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
    z = NormalDist().inv_cdf(0.975)
    centre, reach = right + z**2 / 2, z * (right * (items - right) / items + z**2 / 4) ** 0.5
    low, high = ((centre + sign * reach) / (items + z**2) for sign in (-1, 1))
    return Estimate(right / items, max(low, 0), min(high, 1), items)


def spearman(rows: Sequence[tuple[Hashable, float, float]], *, seed: int = 0) -> Estimate:
    """The correlation of ranks (Spearman 1904). Each row is a group, the true score and the system's."""
    from scipy.stats import rankdata  # slow to import, and only graded tasks need it

    scores = np.array([row[1:] for row in rows]).reshape(-1, 2)
    if len(rows) < 2 or not np.ptp(scores, axis=0).all():
        return Estimate(None, n=len(rows), reason="A correlation needs scores that differ, on both sides.")
    places: dict[Hashable, int] = {}
    groups = np.array([places.setdefault(row[0], len(places)) for row in rows])
    chance, values = np.random.default_rng(seed), []
    for draw in range(1 + (_DRAWS if len(rows) < 5000 else _DRAWS // 10)):
        times = (
            np.bincount(chance.integers(len(places), size=len(places)), minlength=len(places))[groups]
            if draw
            else 1
        )
        with np.errstate(invalid="ignore"):
            values.append(np.corrcoef(rankdata(np.repeat(scores, times, axis=0), axis=0).T)[0, 1])
    return _estimate(np.array(values)[np.isfinite(values)], len(rows), len(places))


def confusion(outcomes: Sequence[Outcome], *, labels: int) -> list[list[int]]:
    """A row for each true label and a column for each answer, with a last column for no answer."""
    table = [[0] * (labels + 1) for _ in range(labels)]
    for outcome in outcomes:
        table[outcome.truth][labels if outcome.answer is None else outcome.answer] += 1
    return table


def compare(first: Sequence[Outcome], second: Sequence[Outcome], *, seed: int = 0) -> Comparison:
    """Two systems on the same items, in the same order. The p-value is two-sided, from swapping groups."""
    gains = np.array([a.right - b.right for a, b in zip(first, second, strict=True)], dtype=float)
    by_group = _sum_by_group(first, np.column_stack([gains, np.ones(len(gains))]))
    gained, items = _resampled(by_group, seed).T
    sizes, counts = np.unique(np.abs(by_group[:, 0]), return_counts=True)
    flipped = (2 * np.random.default_rng(seed).binomial(counts, 0.5, (_FLIPS, len(counts))) - counts) @ sizes
    p_value = (1 + (np.abs(flipped) >= abs(gains.sum())).sum()) / (1 + _FLIPS)
    difference = _estimate(gained / items, len(gains), len(by_group))
    return Comparison(
        difference, float(p_value), int((gains > 0).sum()), int((gains < 0).sum()), len(by_group)
    )


def _sum_by_group(outcomes: Sequence[Outcome], rows: NDArray) -> NDArray:
    places: dict[Hashable, int] = {}
    groups = [places.setdefault(outcome.group, len(places)) for outcome in outcomes]
    sums = np.zeros((len(places), rows.shape[1]))
    np.add.at(sums, groups, rows)
    return sums


def _resampled(by_group: NDArray, seed: int) -> NDArray:
    """The column totals, and then those of each draw. Equal groups are drawn together, which is quicker."""
    kinds, counts = np.unique(by_group, axis=0, return_counts=True)
    chance = np.random.default_rng(seed)
    draws = [
        chance.multinomial(len(by_group), counts / len(by_group), _DRAWS // 20) @ kinds for _ in range(20)
    ]
    return np.vstack([counts @ kinds, *draws])


def _estimate(values: NDArray, items: int, groups: int) -> Estimate:
    if groups < 2:
        return Estimate(float(values[0]), n=items, reason="Items of one group give no interval.")
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return Estimate(float(values[0]), float(low), float(high), items)

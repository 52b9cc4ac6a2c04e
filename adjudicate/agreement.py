"""Agreement among any number of voters, with bootstrap intervals.

Each coefficient depends only on how many items share each tally, so a million items cost no more than
a hundred. On SNLI's first three votes, kappa is 0.681381 and alpha 0.681392.

Fleiss (1971), "Measuring nominal scale agreement among many raters".
Krippendorff (2011), "Computing Krippendorff's alpha-reliability".
Gwet (2008), "Computing inter-rater reliability and its variance in the presence of high agreement".
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

DRAWS = 2000
_COEFFICIENTS = ("fleiss_kappa", "krippendorff_alpha", "gwet_ac1", "observed")

Scale = Literal["nominal", "ordinal", "interval"]
_Array = NDArray[np.float64]


class EstimateJson(TypedDict):
    """An `Estimate` as users get it, and as results store it."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    reason: NotRequired[str]


AgreementJson = dict[str, EstimateJson]  # by the coefficient's name


@dataclass(frozen=True)
class Estimate:
    """A figure from `n` items, with its 95% interval. Whatever is None has a `reason`."""

    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0
    reason: str = ""

    @property
    def interval(self) -> str:
        return self.reason or f"{self.low:.3f} to {self.high:.3f}"

    def as_json(self) -> EstimateJson:
        figure: EstimateJson = {"value": self.value, "low": self.low, "high": self.high, "n": self.n}
        if self.reason:
            figure["reason"] = self.reason
        return figure


def measure_agreement(
    tallies: Mapping[tuple[int, ...], int], *, scale: Scale = "nominal", seed: int = 0
) -> dict[str, Estimate]:
    """Fleiss' kappa, Krippendorff's alpha, Gwet's AC1 and observed agreement.

    `tallies` maps votes per label, such as (2, 1, 0), to the number of items that have them. `scale`
    concerns alpha alone. Intervals come from resampling items.
    """
    voted = sorted((tally, items) for tally, items in tallies.items() if items and sum(tally))
    compared = sum(items for tally, items in voted if sum(tally) > 1)
    if not compared:
        undefined = Estimate(None, reason="No finished item has two votes to compare.")
        return dict.fromkeys(_COEFFICIENTS, undefined)
    counts = np.array([tally for tally, _ in voted], dtype=float)
    weights = np.array([items for _, items in voted], dtype=float)
    draws = np.random.default_rng(seed).multinomial(int(weights.sum()), weights / weights.sum(), size=DRAWS)
    with np.errstate(divide="ignore", invalid="ignore"):
        values = _coefficients(counts, np.vstack([weights, draws]), scale)
    return {name: estimate(column, compared) for name, column in zip(_COEFFICIENTS, values, strict=True)}


def agreement_json(figures: Mapping[str, Estimate]) -> AgreementJson:
    return {name: figure.as_json() for name, figure in figures.items()}


def estimate(values: _Array, items: int) -> Estimate:
    """`values` holds the figure itself and then the figure of each draw."""
    if not np.isfinite(values[0]):
        reason = "Every vote is for one label, so agreement cannot be told from chance."
        return Estimate(None, n=items, reason=reason)
    if items < 2:
        return Estimate(float(values[0]), n=items, reason="One item gives no interval.")
    low, high = np.percentile(values[np.isfinite(values)], [2.5, 97.5])
    return Estimate(float(values[0]), float(low), float(high), items)


def _coefficients(counts: _Array, weights: _Array, scale: Scale) -> tuple[_Array, ...]:
    """Each coefficient for each row of `weights`, which says how many items have each row of `counts`."""
    voters = counts.sum(axis=1)
    paired = voters > 1
    agreeing = (counts * (counts - 1)).sum(axis=1)[paired] / (voters * (voters - 1))[paired]
    paired_weights = weights[:, paired]
    observed = paired_weights @ agreeing / paired_weights.sum(axis=1)
    shares = counts / voters[:, None]
    paired_label_shares = paired_weights @ shares[paired] / paired_weights.sum(axis=1, keepdims=True)
    by_chance = (paired_label_shares**2).sum(axis=1)
    # Gwet lets an item with a lone vote count towards how common each label is.
    label_shares = weights @ shares / weights.sum(axis=1, keepdims=True)
    labels = counts.shape[1]
    by_guessing = (1 - (label_shares**2).sum(axis=1)) / (labels - 1)
    kappa = (observed - by_chance) / (1 - by_chance)
    ac1 = (observed - by_guessing) / (1 - by_guessing)
    alpha = _alpha(counts[paired], paired_weights, scale)
    return kappa, alpha, ac1, observed


def _alpha(counts: _Array, weights: _Array, scale: Scale) -> _Array:
    labels = counts.shape[1]
    # Pairs of equal labels are at distance zero, so the diagonal needs no correction for self-pairs.
    pairs = counts[:, :, None] * counts[:, None, :] / (counts.sum(axis=1) - 1)[:, None, None]
    coincidences = np.tensordot(weights, pairs, axes=1)
    totals = weights @ counts
    if scale == "nominal":
        distances = 1 - np.eye(labels)
    else:
        # Where each label lies: at the middle rank of its votes if the scale is ordinal, or else evenly spaced.
        points = totals.cumsum(axis=1) - totals / 2 if scale == "ordinal" else np.arange(labels)[None, :]
        distances = (points[:, :, None] - points[:, None, :]) ** 2
    expected = totals[:, :, None] * totals[:, None, :] / (totals.sum(axis=1) - 1)[:, None, None]
    return 1 - (coincidences * distances).sum(axis=(1, 2)) / (expected * distances).sum(axis=(1, 2))

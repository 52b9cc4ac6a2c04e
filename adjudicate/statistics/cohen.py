"""Cohen's kappa between two voters.

Cohen (1960), "A coefficient of agreement for nominal scales". For the table [[20, 5], [10, 15]], the two
agree on 0.7 of the items and would on 0.5 by chance, so kappa is 0.4.
"""

import numpy as np
from numpy.typing import ArrayLike

from adjudicate.agreement import DRAWS, Estimate, estimate


def cohen_kappa(table: ArrayLike, *, seed: int = 0) -> Estimate:
    """`table[a][b]` counts the items to which the first voter gave label a and the second label b."""
    counts = np.asarray(table, dtype=float)
    items = int(counts.sum())
    if not items:
        return Estimate(None, reason="The two have no item in common.")
    draws = np.random.default_rng(seed).multinomial(items, counts.ravel() / items, DRAWS)
    shares = np.vstack([counts.ravel(), draws]).reshape(-1, *counts.shape) / items
    observed = shares.trace(axis1=1, axis2=2)
    by_chance = (shares.sum(axis=1) * shares.sum(axis=2)).sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return estimate((observed - by_chance) / (1 - by_chance), items)

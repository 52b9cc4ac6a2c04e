"""Each voter's confusion matrix and each item's likely label, estimated together.

Dawid and Skene (1979), "Maximum likelihood estimation of observer error-rates using the EM algorithm".
On Snow et al.'s RTE votes it finds the experts' label for 93% of the items, and a majority vote for 90%.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_ROUNDS = 50
_SMOOTHING = 0.01  # or a mistake that a voter has not made yet would be impossible for good


class Fit(NamedTuple):
    labels: NDArray  # [item, label]: the chance that it is the true one
    confusions: NDArray  # [voter, true label, given label]
    reliability: NDArray  # [voter]: the expected share of their votes that are right


def dawid_skene(items: ArrayLike, voters: ArrayLike, given: ArrayLike, *, labels: int) -> Fit:
    """The three arrays have a value for each vote. Items, voters and labels are numbered from 0."""
    items, voters, given = (np.asarray(values, dtype=np.int64) for values in (items, voters, given))
    item_count = int(items.max()) + 1
    voter_count = int(voters.max()) + 1
    answer = voters * labels + given  # one number for each voter and the label that they gave
    belief = np.bincount(items * labels + given, minlength=item_count * labels).reshape(-1, labels) + 1e-12
    belief /= belief.sum(axis=1, keepdims=True)
    for _ in range(_ROUNDS):
        seen = np.array(
            [np.bincount(answer, belief[items, true], voter_count * labels) for true in range(labels)]
        )
        seen = seen.reshape(labels, voter_count, labels) + _SMOOTHING
        confusions = seen / seen.sum(axis=2, keepdims=True)
        evidence = np.log(confusions).reshape(labels, -1)
        logs = np.array([np.bincount(items, evidence[true, answer], item_count) for true in range(labels)]).T
        logs += np.log(belief.mean(axis=0) + 1e-12)
        before = belief
        belief = np.exp(logs - logs.max(axis=1, keepdims=True))
        belief /= belief.sum(axis=1, keepdims=True)
        if np.abs(belief - before).mean() < 1e-5:
            break
    right = np.bincount(voters, belief[items, given], voter_count)
    cast = np.maximum(np.bincount(voters), 1)
    return Fit(labels=belief, confusions=confusions.transpose(1, 0, 2), reliability=right / cast)

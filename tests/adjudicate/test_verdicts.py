from collections import Counter
from itertools import product

import pytest

from adjudicate.verdicts import decide


@pytest.mark.parametrize(
    ("tally", "wanted", "status", "label"),
    [
        ((0, 3, 0, 0), 3, "gold", 1),
        ((1, 0, 0, 2), 3, "majority", 3),
        ((1, 1, 1, 0), 3, "undecided", None),
        ((2, 0, 0, 0), 3, "pending", None),
        ((2, 2, 0), 4, "undecided", None),
        ((2, 1, 1), 4, "undecided", None),
        ((1, 3, 1), 5, "majority", 1),
        ((0, 1), 1, "gold", 1),
    ],
)
def test_the_published_rule(tally, wanted, status, label):
    assert decide(tally, wanted=wanted)[:2] == (status, label)


def test_the_64_ways_to_cast_three_votes():
    tallies = [[votes.count(label) for label in range(4)] for votes in product(range(4), repeat=3)]
    statuses = Counter(decide(tally, wanted=3).status for tally in tallies)
    assert statuses == {"gold": 4, "undecided": 4 * 3 * 2, "majority": 3 * 4 * 3}

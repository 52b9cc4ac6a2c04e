import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.metrics import Outcome, compare, confusion, measure


def test_a_table_worked_by_hand():
    outcomes = [Outcome(n, *pair) for n, pair in enumerate([(0, 0), (0, 0), (0, 1), (1, 1), (1, None)])]
    figures = measure(outcomes, labels=3)
    assert (figures["accuracy"].value, figures["macro_f1"].value) == pytest.approx(
        (3 / 5, (4 / 5 + 2 / 4) / 2)
    )
    assert confusion(outcomes, labels=3) == [[2, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]]


@pytest.mark.heavy("scikit-learn")
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_macro_f1_matches_scikit_learn(rows):
    from sklearn.metrics import f1_score

    _, truths, answers = zip(*rows, strict=True)
    ours = measure([Outcome(*row) for row in rows], labels=4)["macro_f1"].value
    assert ours == pytest.approx(f1_score(truths, answers, average="macro"))


def test_intervals_resample_groups_and_not_items():
    def width(group_size):
        outcomes = [Outcome(n // group_size, 0, int(n < 800)) for n in range(1600)]
        figure = measure(outcomes, labels=2)["accuracy"]
        return figure.high - figure.low

    assert width(1) == pytest.approx(2 * 1.96 * (0.25 / 1600) ** 0.5, rel=0.08)
    assert width(4) == pytest.approx(2 * 1.96 * (0.25 / 400) ** 0.5, rel=0.08)


def test_the_paired_test_is_the_sign_test_on_independent_items():
    # Nine against three: twice the chance of at most three heads in twelve, 2 × 299 / 4096.
    answers = [(0, 1)] * 9 + [(1, 0)] * 3 + [(0, 0)] * 50
    random.Random(0).shuffle(answers)
    first, second = ([Outcome(n, 0, pair[side]) for n, pair in enumerate(answers)] for side in (0, 1))
    comparison = compare(first, second)
    assert comparison.p_value == pytest.approx(598 / 4096, abs=0.012)
    assert (comparison.only_first, comparison.only_second, comparison.difference.value) == (9, 3, 6 / 62)
    assert compare(first, first).p_value == 1

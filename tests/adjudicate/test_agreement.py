from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from adjudicate.agreement import measure_agreement
from tests.support import SHARED, csv_rows


def tallies(rows, labels):
    return Counter(tuple(row.count(label) for label in labels) for row in rows)


def test_a_table_worked_by_hand():
    # Pairs agree on 1, 1, 1/3 and 1/3 of each item, so 2/3; the labels are even, so chance is 1/2.
    figures = measure_agreement({(3, 0): 1, (0, 3): 1, (2, 1): 1, (1, 2): 1})
    assert figures["observed"].value == pytest.approx(2 / 3)
    assert figures["fleiss_kappa"].value == pytest.approx(1 / 3)
    assert figures["gwet_ac1"].value == pytest.approx(1 / 3)
    assert figures["krippendorff_alpha"].value == pytest.approx(1 - (1 / 3) / (6 / 11))


@pytest.mark.parametrize("table", [{}, {(1, 0): 5}, {(3, 0): 5}])
def test_an_undefined_kappa_says_why(table):
    for name in ("fleiss_kappa", "krippendorff_alpha"):
        figure = measure_agreement(table)[name].as_json()
        assert (figure["value"], figure["low"], figure["high"]) == (None, None, None)
        assert figure["reason"]


def test_intervals_are_seeded_and_narrow_with_more_items():
    table = {(3, 0): 20, (0, 3): 20, (2, 1): 10}
    few = measure_agreement(table)["fleiss_kappa"]
    many = measure_agreement({tally: 100 * items for tally, items in table.items()})["fleiss_kappa"]
    assert few == measure_agreement(dict(reversed(table.items())))["fleiss_kappa"]
    assert few.low < many.low < few.value < many.high < few.high
    assert (few.high - few.low) / (many.high - many.low) == pytest.approx(10, rel=0.15)


@pytest.mark.heavy("statsmodels")
@given(
    st.integers(2, 6).flatmap(
        lambda n: st.lists(st.lists(st.integers(0, 3), min_size=n, max_size=n), min_size=2)
    )
)
def test_kappa_matches_statsmodels(rows):
    from statsmodels.stats.inter_rater import fleiss_kappa

    assume(len({vote for row in rows for vote in row}) > 1)
    table = tallies(rows, range(4))
    assert measure_agreement(table)["fleiss_kappa"].value == pytest.approx(
        fleiss_kappa(list(table.elements()))
    )


@pytest.mark.heavy("krippendorff")
@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval"])
@given(rows=st.lists(st.lists(st.integers(0, 3), max_size=5), min_size=2))
def test_alpha_matches_the_krippendorff_package_with_gaps(scale, rows):
    import krippendorff

    assume(len({vote for row in rows if len(row) > 1 for vote in row}) > 1)
    table = tallies(rows, range(4))
    expected = krippendorff.alpha(value_counts=np.array(list(table.elements())), level_of_measurement=scale)
    assert measure_agreement(table, scale=scale)["krippendorff_alpha"].value == pytest.approx(expected)


@pytest.mark.heavy("the shared data")
def test_textbook_tables():
    raw = [list(row.values())[1:] for row in csv_rows(SHARED / "worked-examples/cac.raw4raters.csv")]
    for scale, alpha in [("nominal", 0.743421), ("ordinal", 0.815388), ("interval", 0.849107)]:
        figures = measure_agreement(tallies(raw, "12345"), scale=scale)
        assert round(figures["krippendorff_alpha"].value, 6) == alpha
    assert round(figures["gwet_ac1"].value, 6) == 0.775444
    rows = csv_rows(SHARED / "worked-examples/distrib.6raters.csv")
    figures = measure_agreement(Counter(tuple(map(int, list(row.values())[1:])) for row in rows))
    # statsmodels gives kappa as 0.4139265, on the edge between two roundings.
    assert [figure.value for figure in figures.values()][:3] == pytest.approx(
        [0.413927, 0.420438, 0.444801], abs=6e-7
    )

from collections import Counter, defaultdict
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from adjudicate.agreement import measure_agreement
from adjudicate.dashboard import charts
from adjudicate.statistics.cohen import cohen_kappa
from adjudicate.statistics.dawid_skene import dawid_skene
from adjudicate.statistics.pace import expected_finish
from adjudicate.statistics.people import standings
from adjudicate.statistics.table import NONE, VoteTable
from tests.support import SHARED, csv_rows

needs_data = pytest.mark.heavy("the shared data")


def table(given, voters, *, labels=3, days=None):
    given = np.array(given)
    voters = np.array(voters)
    authors = np.zeros(given.shape, dtype=bool)
    authors[:, 0] = True
    days = np.array(days or [NONE] * len(given))
    return VoteTable(given, voters, authors, np.zeros(len(given), dtype=int), days, ["s"], labels, "nominal")


def noisy(chance, truth, honesty, labels=3):
    """Each vote is the truth with that chance, and otherwise a random label."""
    return np.where(chance.random(truth.shape) < honesty, truth, chance.integers(labels, size=truth.shape))


def test_cohens_kappa_worked_by_hand():
    assert cohen_kappa([[20, 5], [10, 15]]).value == pytest.approx(0.4)
    for undefined in ([[9, 0], [0, 0]], [[0, 0], [0, 0]]):
        assert (cohen_kappa(undefined).value, bool(cohen_kappa(undefined).reason)) == (None, True)


@pytest.mark.heavy("statsmodels")
@given(st.lists(st.lists(st.integers(0, 9), min_size=3, max_size=3), min_size=3, max_size=3))
def test_cohens_kappa_matches_statsmodels(counts):
    from statsmodels.stats.inter_rater import cohens_kappa

    assume(np.count_nonzero(counts) > 1)
    assert cohen_kappa(counts).value == pytest.approx(cohens_kappa(counts, return_results=False), abs=1e-9)


def test_intervals_cover_the_true_kappa():
    # Two votes agree beyond chance only when both are honest, so the true kappa is 0.8 squared.
    chance = np.random.default_rng(0)
    covered = Counter()
    for seed in range(400):
        votes = noisy(chance, chance.integers(3, size=(200, 1)).repeat(3, axis=1), 0.8)
        tallies = Counter(tuple(np.bincount(row, minlength=3)) for row in votes)
        figures = measure_agreement(tallies, seed=seed)
        figures["cohen"] = cohen_kappa(
            np.bincount(votes[:, :2] @ [3, 1], minlength=9).reshape(3, 3), seed=seed
        )
        covered.update({name: figure.low <= 0.64 <= figure.high for name, figure in figures.items()})
    for name in ("fleiss_kappa", "krippendorff_alpha", "gwet_ac1", "cohen"):
        assert 0.92 <= covered[name] / 400 <= 0.98, name


@pytest.mark.parametrize("people", [3, 8])
@pytest.mark.parametrize("seed", range(5))
def test_the_random_clicker_and_the_hasty_one_are_the_ones_flagged(people, seed):
    chance = np.random.default_rng(seed)
    voters = np.array([chance.permutation(people)[:3] for _ in range(400)])
    given = noisy(chance, chance.integers(3, size=(400, 1)).repeat(3, axis=1), np.where(voters == 1, 0, 0.8))
    seconds = {person: (100, 1.2 if person == 2 else 7.0) for person in range(people)}
    judged = standings(table(given, voters), seconds)
    assert {person: s.flags for person, s in judged.items() if s.flags} == {
        1: ["near random"],
        2: ["too fast"],
    }
    assert min(judged, key=lambda person: judged[person].reliability) == 1


def test_a_persons_own_vote_is_left_out_of_their_agreement():
    judged = standings(table([[0, 0, 1], [2, 1, 1]], [[0, 1, 2], [2, 1, NONE]]), {})
    assert {person: s.agreement for person, s in judged.items()} == {0: 0.5, 1: 0.5, 2: 0}
    assert judged[2].bias == (2, 0.5)


def test_slices_pairs_and_confusions():
    day = date(2026, 3, 1).toordinal()
    votes = table(
        [[0, 0, 1], [1, 1, 1], [2, 0, NONE]], [[0, 1, 2], [2, 1, 0], [0, 1, 2]], days=[day, day + 4, NONE]
    )
    assert votes.confusions() == [[1, 2, 1], [2, 3, 0], [1, 0, 0]]
    assert [(p["people"], p["n"]) for p in votes.pairs()] == [((0, 1), 3), ((0, 2), 2), ((1, 2), 2)]
    assert votes.without_author()["observed"]["value"] == 0.5
    assert [(name, f["observed"]["value"]) for name, f in votes.over_time()] == [
        ("2026-03-01", 1 / 3),
        ("2026-03-05", 1),
    ]


def test_the_expected_finish_follows_the_last_week():
    votes = {date(2026, 1, 1): 900, date(2026, 3, 5): 40, date(2026, 3, 9): 30}
    assert expected_finish(votes, missing=95, today=date(2026, 3, 10)) == date(2026, 3, 20)
    assert expected_finish(votes, missing=95, today=date(2026, 4, 1)) is None


def test_a_name_stays_text_in_a_chart():
    names = ["<b>&\x01", "x"]
    for svg in (
        charts.heat_map("t", names, {}),
        charts.stacked_chart("t", names, ["red"] * 2, [(names[0], [1, 1])]),
    ):
        assert "<b>&" in "".join(ElementTree.fromstring(svg).itertext())


@needs_data
def test_the_abstractors_table():
    counts = [
        list(map(int, list(row.values())[1:]))
        for row in csv_rows(SHARED / "worked-examples/cont3x3abstractors.csv")
    ]
    tallies = Counter()
    for (first, second), items in np.ndenumerate(counts):
        tallies[tuple(np.bincount([first, second], minlength=3))] += items
    assert round(cohen_kappa(counts).value, 6) == 0.796409
    assert round(measure_agreement(tallies)["gwet_ac1"].value, 6) == 0.849331


@needs_data
def test_dawid_skene_beats_the_majority_on_crowd_rte():
    items, workers, given = (np.loadtxt(SHARED / "crowd/rte_crowd.txt", dtype=int) - 1).T
    truth = np.loadtxt(SHARED / "crowd/rte_truth.txt", dtype=int)[:, 1] - 1
    lead = np.sign(np.bincount(items, np.where(given == truth[items], 1, -1)))
    assert round((lead.mean() + 1) / 2, 4) == 0.8969
    found = dawid_skene(items, workers, given, labels=2).labels.argmax(axis=1)
    assert (found == truth).mean() == pytest.approx(0.9275, abs=0.005)


@needs_data
def test_ordinal_alpha_on_dwug():
    judgments = defaultdict(dict)
    for line in (SHARED / "dwug/judgments.csv").read_text(encoding="utf-8").splitlines()[1:]:
        first, second, person, grade, *_ = line.split("\t")
        if float(grade):
            judgments[frozenset([first, second])][person] = float(grade)
    tallies = Counter(
        tuple(list(own.values()).count(grade) for grade in (1, 2, 3, 4)) for own in judgments.values()
    )
    assert round(measure_agreement(tallies, scale="ordinal")["krippendorff_alpha"].value, 4) == 0.8136

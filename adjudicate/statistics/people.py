"""How each person's votes stand to everyone else's."""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from adjudicate.statistics.dawid_skene import dawid_skene
from adjudicate.statistics.table import NONE, VoteTable

ENOUGH = 20  # votes, before anyone is flagged
_QUICKEST_SECONDS = 2.0
_NEAR_RANDOM_KAPPA = 0.2


@dataclass
class Standing:
    compared: int = 0  # their votes that have others beside them
    agreement: float | None = None  # the share of those others that match
    kappa: float | None = None  # the same, corrected for chance
    reliability: float | None = None
    # The label that they give most above the others' rate, and by how much.
    bias: tuple[int, float] | None = None
    flags: list[str] = field(default_factory=list)


def standings(table: VoteTable, seconds: Mapping[int, tuple[int, float]]) -> dict[int, Standing]:
    """`seconds` holds each person's number of timed votes and their median time."""
    people = {person: Standing() for person in seconds}
    errors = _compare_with_others(table, people)
    _flag_too_fast(people, seconds)
    _flag_near_random(people, errors)
    return people


def _flag_too_fast(people: dict[int, Standing], seconds: Mapping[int, tuple[int, float]]) -> None:
    paces = {person: median for person, (timed, median) in seconds.items() if timed >= ENOUGH}
    for person, pace in paces.items():
        others = [value for other, value in paces.items() if other != person]
        usual = statistics.median(others or [0])
        if pace < max(_QUICKEST_SECONDS, usual / 4):
            people[person].flags.append("too fast")


def _flag_near_random(people: dict[int, Standing], errors: dict[int, float]) -> None:
    kappas = {}
    for person, standing in people.items():
        if standing.kappa is not None and standing.compared >= ENOUGH:
            kappas[person] = standing.kappa
    for person, kappa in kappas.items():
        # One careless voter pulls the others down too, so a low figure must also be clearly below theirs.
        others = [value for other, value in kappas.items() if other != person]
        upper_bound = kappa + 1.645 * errors[person]
        if kappa < _NEAR_RANDOM_KAPPA and upper_bound < statistics.median(others or [1]):
            people[person].flags.append("near random")


def _compare_with_others(table: VoteTable, people: dict[int, Standing]) -> dict[int, float]:
    """Fills in the standings, and returns the standard error of each kappa."""
    has_two_votes = table.counts.sum(axis=1) > 1
    items, columns = np.nonzero((table.given != NONE) & has_two_votes[:, None])
    if not len(items):
        return {}
    given = table.given[items, columns]
    voters = table.voters[items, columns]
    # Anonymous votes are evidence too, as if all came from one more person.
    fit = dawid_skene(items, voters + 1, given, labels=table.labels)
    errors = {}
    by_voter = voters.argsort(kind="stable")
    next_voter_starts = np.flatnonzero(np.diff(voters[by_voter])) + 1
    for votes in np.split(by_voter, next_voter_starts):
        person = int(voters[votes[0]])
        if person == NONE:
            continue
        own = np.eye(table.labels)[given[votes]]
        others = table.counts[items[votes]] - own
        others /= others.sum(axis=1, keepdims=True)
        matches = (own * others).sum(axis=1)
        by_chance = float(own.mean(axis=0) @ others.mean(axis=0))
        lean = own.mean(axis=0) - others.mean(axis=0)
        standing = people.setdefault(person, Standing())
        standing.compared = len(votes)
        standing.agreement = float(matches.mean())
        standing.reliability = float(fit.reliability[person + 1])
        standing.bias = (int(lean.argmax()), float(lean.max()))
        if by_chance < 1 - 1e-9:
            standing.kappa = (standing.agreement - by_chance) / (1 - by_chance)
            errors[person] = float(matches.std()) / math.sqrt(len(votes)) / (1 - by_chance)
    return errors

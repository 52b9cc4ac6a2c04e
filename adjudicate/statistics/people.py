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
    bias: tuple[int, float] | None = (
        None  # the label that they give most above the others' rate, and by how much
    )
    flags: list[str] = field(default_factory=list)


def standings(table: VoteTable, seconds: Mapping[int, tuple[int, float]]) -> dict[int, Standing]:
    """`seconds` holds each person's number of timed votes and their median time."""
    people = {person: Standing() for person in seconds}
    errors = _compare_with_others(table, people)
    for person, standing in people.items():
        timed, median = seconds.get(person, (0, 0))
        paces = [pace for other, (count, pace) in seconds.items() if other != person and count >= ENOUGH]
        if timed >= ENOUGH and median < max(_QUICKEST_SECONDS, statistics.median(paces or [0]) / 4):
            standing.flags.append("too fast")
    judged = {person: s.kappa for person, s in people.items() if s.kappa is not None and s.compared >= ENOUGH}
    for person, kappa in judged.items():
        # One careless voter pulls the others down too, so a low figure must also be clearly below theirs.
        others = [value for other, value in judged.items() if other != person]
        if kappa < _NEAR_RANDOM_KAPPA and kappa + 1.645 * errors[person] < statistics.median(others or [1]):
            people[person].flags.append("near random")
    return people


def _compare_with_others(table: VoteTable, people: dict[int, Standing]) -> dict[int, float]:
    """Fills in the standings, and returns the standard error of each kappa."""
    items, columns = np.nonzero((table.given != NONE) & (table.counts.sum(axis=1) > 1)[:, None])
    if not len(items):
        return {}
    given, voters = table.given[items, columns], table.voters[items, columns]
    # Anonymous votes are evidence too, as if all came from one more person.
    fit = dawid_skene(items, voters + 1, given, labels=table.labels)
    errors, order = {}, voters.argsort(kind="stable")
    for votes in np.split(order, np.flatnonzero(np.diff(voters[order])) + 1):
        if (person := int(voters[votes[0]])) == NONE:
            continue
        own = np.eye(table.labels)[given[votes]]
        others = table.counts[items[votes]] - own
        others /= others.sum(axis=1, keepdims=True)
        matches = (own * others).sum(axis=1)
        by_chance = float(own.mean(axis=0) @ others.mean(axis=0))
        lean = own.mean(axis=0) - others.mean(axis=0)
        standing = people.setdefault(person, Standing())
        standing.compared, standing.agreement = len(votes), float(matches.mean())
        standing.reliability = float(fit.reliability[person + 1])
        standing.bias = (int(lean.argmax()), float(lean.max()))
        if by_chance < 1 - 1e-9:
            standing.kappa = (standing.agreement - by_chance) / (1 - by_chance)
            errors[person] = float(matches.std()) / math.sqrt(len(votes)) / (1 - by_chance)
    return errors

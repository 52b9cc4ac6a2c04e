"""The figures that need every vote of a project. Large projects have them worked out in the background."""

import hashlib
from collections import Counter
from collections.abc import Container, Iterator
from datetime import date
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from adjudicate.agreement import AgreementJson, EstimateJson
from adjudicate.statistics.people import Standing, standings
from adjudicate.statistics.table import NONE, PairKappa, VoteTable
from adjudicate.summary import Summary
from annotate.models import Item, Member, Project, Vote
from annotate.people.staffing import shortfall

_VOTE = np.dtype(
    [
        ("pk", "i8"),
        ("item", "i8"),
        ("voter", "i8"),
        ("label", "i2"),
        ("place", "i2"),
        ("by_author", "?"),
        ("seconds", "f4"),
        ("day", "i4"),
    ]
)


class ShortfallJson(TypedDict):
    items: int  # that the present members cannot finish
    people: int  # more that are needed to finish them all


class PersonJson(TypedDict):
    """One member's figures. Most are explained in `Standing`."""

    compared: int
    agreement: float | None
    kappa: float | None
    reliability: float | None
    bias: tuple[str, float] | None  # with the label's heading
    flags: list[str]
    id: int  # the member's primary key
    name: str
    votes: int
    seconds: float | None  # the median


class Analysis(TypedDict):
    """An analysis as it is stored, and as figures.json gives it. Each tuple reads back as a list."""

    shortfall: ShortfallJson
    votes_by_day: dict[str, int]
    without_author: AgreementJson | None
    interval_alpha: EstimateJson | None
    by_source: list[tuple[str, AgreementJson]]
    over_time: list[tuple[str, AgreementJson]]
    by_label: list[tuple[str, EstimateJson]]
    confusions: list[list[int]]
    pairs: list[PairKappa]  # of members' primary keys
    people: list[PersonJson]


def fingerprint(summary: Summary, members: list[Member]) -> str:
    """Changes whenever the analysis would. It may follow Python names, since a change only renews the analysis."""
    groups = sorted(map(repr, summary.groups.items()))
    people = [
        (member.pk, member.name, member.may_vote, member.same_as_id, member.set_aside) for member in members
    ]
    state = repr((groups, people, date.today()))
    return hashlib.sha256(state.encode()).hexdigest()


def analyse(project: Project) -> Analysis:
    """In the arrays here, a person is their index among `members`."""
    members = list(project.members.order_by("pk"))
    source_of = dict(Item.of(project).filter(counted__gt=0).values_list("pk", "source").iterator(5000))
    votes = _counted_votes(project, members, source_of)
    table = _table(project, votes, source_of)
    headings = [label.heading for label in project.task.rated_labels]
    lacking = shortfall(project)
    return {
        "shortfall": {"items": lacking.items, "people": lacking.people},
        "votes_by_day": _votes_by_day(votes),
        "without_author": table.without_author(),
        "interval_alpha": _interval_alpha(table),
        "by_source": table.by_source(),
        "over_time": table.over_time(),
        "by_label": list(zip(headings, table.by_label(), strict=True)),
        "confusions": table.confusions(),
        "pairs": _pairs(members, table),
        "people": _people(members, votes, table, headings),
    }


def _votes_by_day(votes: NDArray) -> dict[str, int]:
    dated = votes["day"] != NONE
    days = Counter(votes["day"][dated].tolist())
    return {date.fromordinal(day).isoformat(): days[day] for day in sorted(days)}


def _interval_alpha(table: VoteTable) -> EstimateJson | None:
    if table.scale != "ordinal":
        return None
    return table.agreement(table.counts, "interval")["krippendorff_alpha"]


def _pairs(members: list[Member], table: VoteTable) -> list[PairKappa]:
    pairs = table.pairs()
    for pair in pairs:
        first, second = pair["people"]
        pair["people"] = (members[first].pk, members[second].pk)
    return pairs


def _counted_votes(project: Project, members: list[Member], items: Container[int]) -> NDArray:
    """In the order cast within each item. An imported name that is linked to a member counts as that member."""
    index_of = {member.pk: index for index, member in enumerate(members)}
    person_of = {member.pk: index_of[member.same_as_id or member.pk] for member in members}
    counted = Vote.objects.filter(item__project=project).exclude(place=None).order_by()
    stored = counted.values_list("pk", "item", "voter", "label", "place", "by_author", "seconds", "cast")

    def rows() -> Iterator[tuple]:
        for pk, item, voter, label, place, by_author, seconds, cast in stored.iterator(5000):
            if item in items:
                duration = np.nan if seconds is None else min(seconds, 1e9)
                day = cast.toordinal() if cast else NONE
                yield pk, item, person_of.get(voter, NONE), label, place, by_author, duration, day

    votes = np.fromiter(rows(), _VOTE)
    return votes[np.lexsort((votes["pk"], votes["item"]))]


def _table(project: Project, votes: NDArray, source_of: dict[int, str]) -> VoteTable:
    """Only the first N votes of an item: topping up just the disputed ones would inflate agreement."""
    task = project.task
    wanted = project.votes_wanted
    votes = votes[votes["place"] <= wanted]
    items, first, counts = np.unique(votes["item"], return_index=True, return_counts=True)
    complete = counts >= wanted
    rows = votes[first[complete, None] + np.arange(wanted)]
    rated = np.array(
        [task.rated_labels.index(label) if label in task.rated_labels else NONE for label in task.labels]
    )
    sources = [source_of[item] for item in items[complete].tolist()]
    index_of = {source: index for index, source in enumerate(dict.fromkeys(sources))}
    return VoteTable(
        given=rated[rows["label"]],
        voters=rows["voter"],
        by_author=rows["by_author"],
        sources=np.array([index_of[source] for source in sources], dtype=int),
        days=rows["day"].max(axis=1),
        source_names=[source or "No source" for source in index_of],
        labels=len(task.rated_labels),
        scale=task.scale,
    )


def _people(members: list[Member], votes: NDArray, table: VoteTable, headings: list[str]) -> list[PersonJson]:
    named = votes["voter"] != NONE
    totals = np.bincount(votes["voter"][named], minlength=len(members))
    seconds = _seconds(votes)
    judged = standings(table, seconds)
    people: list[PersonJson] = []
    for index, member in enumerate(members):
        can_be_put_back = member.set_aside and not member.same_as_id
        if not (totals[index] or member.may_vote or can_be_put_back):
            continue
        standing = judged.get(index, Standing())
        _, median = seconds.get(index, (0, None))
        bias = None
        if standing.bias:
            label, excess = standing.bias
            bias = (headings[label], excess)
        people.append(
            {
                "compared": standing.compared,
                "agreement": standing.agreement,
                "kappa": standing.kappa,
                "reliability": standing.reliability,
                "bias": bias,
                "flags": standing.flags,
                "id": member.pk,
                "name": member.name,
                "votes": int(totals[index]),
                "seconds": median,
            }
        )
    return sorted(people, key=lambda person: -person["votes"])


def _seconds(votes: NDArray) -> dict[int, tuple[int, float]]:
    """Each person's number of timed votes, and their median time."""
    timed = votes[np.isfinite(votes["seconds"])]
    seconds = {}
    for person in np.unique(timed["voter"]):
        own = timed["seconds"][timed["voter"] == person]
        seconds[int(person)] = (len(own), float(np.median(own)))
    return seconds

"""The figures that need every vote of a project. Large projects have them worked out in the background."""

import hashlib
from collections import Counter
from dataclasses import asdict
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adjudicate.statistics.people import Standing, standings
from adjudicate.statistics.table import NONE, VoteTable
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


def fingerprint(summary: Summary, members: list[Member]) -> str:
    """Changes whenever the analysis would."""
    people = [
        (member.pk, member.name, member.may_vote, member.same_as_id, member.set_aside) for member in members
    ]
    return hashlib.sha256(
        repr((sorted(map(repr, summary.groups.items())), people, date.today())).encode()
    ).hexdigest()


def analyse(project: Project) -> dict[str, Any]:
    members = list(project.members.order_by("pk"))
    source_of = dict(Item.of(project).filter(counted__gt=0).values_list("pk", "source").iterator(5000))
    votes = _counted_votes(project, members, source_of)
    table = _table(project, votes, source_of)
    names = [label.heading for label in project.task.rated_labels]
    days = Counter(votes["day"][votes["day"] != NONE].tolist())
    pairs = table.pairs()
    return {
        "shortfall": shortfall(project)._asdict(),
        "votes_by_day": {date.fromordinal(day).isoformat(): days[day] for day in sorted(days)},
        "without_author": table.without_author(),
        "interval_alpha": table.agreement(table.counts, "interval")["krippendorff_alpha"]
        if table.scale == "ordinal"
        else None,
        "by_source": table.by_source(),
        "over_time": table.over_time(),
        "by_label": list(zip(names, table.by_label(), strict=True)),
        "confusions": table.confusions(),
        "pairs": [pair | {"people": [members[place].pk for place in pair["people"]]} for pair in pairs],
        "people": _people(members, votes, table, names),
    }


def _counted_votes(project: Project, members: list[Member], items: dict[int, str]) -> NDArray:
    """In the order cast within each item. An imported name that is linked to a member counts as that member."""
    place = {member.pk: number for number, member in enumerate(members)}
    person = {member.pk: place[member.same_as_id or member.pk] for member in members}
    rows = Vote.objects.filter(item__project=project).exclude(place=None)
    columns = rows.values_list(
        "pk", "item", "voter", "label", "place", "by_author", "seconds", "cast"
    ).order_by()
    votes = np.fromiter(
        (
            (
                pk,
                item,
                person.get(voter, NONE),
                label,
                vote_place,
                by_author,
                np.nan if seconds is None else min(seconds, 1e9),
                cast.toordinal() if cast else NONE,
            )
            for pk, item, voter, label, vote_place, by_author, seconds, cast in columns.iterator(5000)
            if item in items
        ),
        _VOTE,
    )
    return votes[np.lexsort((votes["pk"], votes["item"]))]


def _table(project: Project, votes: NDArray, source_of: dict[int, str]) -> VoteTable:
    """Only the first N votes of an item: topping up just the disputed ones would inflate agreement."""
    task, wanted = project.task, project.votes_wanted
    votes = votes[votes["place"] <= wanted]
    items, first, counts = np.unique(votes["item"], return_index=True, return_counts=True)
    rows = votes[first[counts >= wanted, None] + np.arange(wanted)]
    rated = np.array(
        [task.rated_labels.index(label) if label in task.rated_labels else NONE for label in task.labels]
    )
    places: dict[str, int] = {}
    sources = [places.setdefault(source_of[item], len(places)) for item in items[counts >= wanted].tolist()]
    return VoteTable(
        given=rated[rows["label"]],
        voters=rows["voter"],
        by_author=rows["by_author"],
        sources=np.array(sources, dtype=int),
        days=rows["day"].max(axis=1),
        source_names=[source or "No source" for source in places],
        labels=len(task.rated_labels),
        scale=task.scale,
    )


def _people(
    members: list[Member], votes: NDArray, table: VoteTable, labels: list[str]
) -> list[dict[str, Any]]:
    totals = np.bincount(votes["voter"][votes["voter"] != NONE], minlength=len(members))
    timed = votes[np.isfinite(votes["seconds"])]
    times = {int(person): timed["seconds"][timed["voter"] == person] for person in np.unique(timed["voter"])}
    seconds = {person: (len(own), float(np.median(own))) for person, own in times.items()}
    judged = standings(table, seconds)
    people = []
    for place, member in enumerate(members):
        if totals[place] or member.may_vote or (member.set_aside and not member.same_as_id):
            standing = judged.get(place, Standing())
            people.append(
                asdict(standing)
                | {
                    "id": member.pk,
                    "name": member.name,
                    "votes": int(totals[place]),
                    "seconds": seconds[place][1] if place in seconds else None,
                    "bias": standing.bias and [labels[standing.bias[0]], standing.bias[1]],
                }
            )
    return sorted(people, key=lambda person: -person["votes"])

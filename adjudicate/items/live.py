"""Verdicts and figures of a project as it stands now."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import TypedDict

from django.db.models import Count, F, Q, QuerySet, Sum

from adjudicate.items.homes import split_as_of
from adjudicate.snapshots import ItemSnapshot, VoteSnapshot
from adjudicate.summary import Group, Summary, summarise
from adjudicate.verdicts import Verdict, decide
from annotate.models import Item, Project, Vote
from annotate.models.items import STATE, given_verdict, tally_counts
from annotate.tasks import Task

_PAGE = 900


class Uncounted(TypedDict):
    excluded: int  # items
    stranded: int  # examples of the manual that are short of votes
    set_aside: int  # votes
    votes_left_out: int  # at import, for being more than an item wants


def item_verdict(item: Item, task: Task | None = None) -> Verdict:
    task = task or item.project.task
    return decide(item.counts, wanted=item.wanted, given=item.given, sides=task.sides)


def project_summary(project: Project) -> Summary:
    rows = Item.of(project).values_list("source", *STATE).annotate(items=Count("*")).order_by()
    return summarise({_group(*row): items for *row, items in rows}, task=project.task)


def uncounted(project: Project) -> Uncounted:
    """What the dataset card must own up to."""
    excluded = Item.ever_in(project).filter(excluded=True)
    aside = Vote.objects.filter(voter__project=project, voter__set_aside=True, item__control=None)
    imports = project.imports.filter(done=True)
    return {
        "excluded": excluded.filter(stranded=False).count(),
        "stranded": excluded.filter(stranded=True).count(),
        "set_aside": aside.count(),
        "votes_left_out": imports.aggregate(votes=Sum("votes_left_out", default=0))["votes"],
    }


def item_snapshots(
    project: Project, items: QuerySet[Item], *, with_votes: bool, as_of: int | None = None
) -> Iterator[tuple[int, int, ItemSnapshot]]:
    """The primary key, number and snapshot of each item, in import order.

    Its split is the one that it had as of a release, by default the last whole one.
    """
    task = project.task
    members = list(project.members.all())
    pseudonyms = {member.pk: f"voter-{member.same_as_id or member.pk}" for member in members}
    aside = {member.pk for member in members if member.set_aside}
    columns = ("pk", "number", "key", "source", "fixed_split", "fields", "given_score", "ruling", *STATE)
    rows = items.annotate(fixed_split=split_as_of(project, as_of)).order_by("number").values_list(*columns)

    @cache
    def judged(state: tuple) -> tuple[Group, Verdict, float | None]:
        group = _group("", *state)
        return group, group.verdict(task), task.score(group.tally)

    number = 0
    while page := list(rows.filter(number__gt=number)[:_PAGE]):
        votes = _votes([row[0] for row in page], pseudonyms, aside) if with_votes else {}
        for pk, number, key, source, split, fields, given_score, ruling, *state in page:
            group, verdict, mean_grade = judged(tuple(state))
            score = given_score if group.given else mean_grade
            own_votes = votes.get(pk, ())
            snapshot = ItemSnapshot(
                key,
                source,
                split,
                fields,
                group.tally,
                group.wanted,
                verdict,
                own_votes,
                group.first,
                score,
                ruling,
            )
            yield pk, number, snapshot
        if len(page) < _PAGE:
            return


def _votes(items: list[int], pseudonyms: dict[int, str], aside: set[int]) -> dict[int, list[VoteSnapshot]]:
    votes = Vote.objects.filter(item__in=items).order_by(F("place").asc(nulls_last=True), "pk")
    by_item = defaultdict(list)
    rows = votes.values_list("item", "voter", "label", "by_author", "place", "cast", "seconds", "manual")
    for item, voter, label, by_author, place, cast, seconds, manual in rows:
        time = f"{cast:%Y-%m-%dT%H:%M:%SZ}" if cast else ""
        name = pseudonyms.get(voter, f"voter-{voter}") if voter else ""
        counted = bool(place)
        set_aside = voter in aside
        by_item[item].append(VoteSnapshot(name, label, by_author, counted, time, seconds, manual, set_aside))
    return by_item


def with_verdict(project: Project, *statuses: str, label: int | None = None) -> Q:
    """A filter by verdict: ask the rule about each tally that occurs, and keep the tallies that pass."""
    passing: defaultdict[tuple, set[str]] = defaultdict(set)
    states = Item.objects.filter(project=project).values_list("source", *STATE).order_by().distinct()
    for _, tally, wanted, given_status, given_label, first in states:
        verdict = _group("", tally, wanted, given_status, given_label, first).verdict(project.task)
        status_passes = not statuses or verdict.status in statuses
        label_passes = label is None or verdict.label == label
        if status_passes and label_passes:
            passing[wanted, given_status, given_label].add(tally)
    condition = Q(pk__in=[])
    for (wanted, given_status, given_label), tallies in passing.items():
        condition |= Q(tally__in=tallies, wanted=wanted, given_status=given_status, given_label=given_label)
    return condition


def _group(
    source: str, tally: str, wanted: int, given_status: str, given_label: int | None, first: str
) -> Group:
    given = given_verdict(given_status, given_label)
    first_tally = tally_counts(first) if first else None
    return Group(source, tally_counts(tally), wanted, given, first_tally)

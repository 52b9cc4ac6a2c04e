"""Verdicts and figures of a project as it stands now."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from adjudicate.entries import Ballot, Entry
from adjudicate.summary import Group, Summary, summarise
from adjudicate.verdicts import Verdict, decide
from annotate.models import Item, Project, Vote
from annotate.models.items import given_verdict, tally_counts

# The columns from which a verdict follows.
_STATE = ("tally", "wanted", "given_status", "given_label")
_PAGE = 900


def item_verdict(item: Item) -> Verdict:
    return decide(item.counts, wanted=item.wanted, given=item.given)


def project_summary(project: Project) -> Summary:
    rows = Item.of(project).values_list("source", *_STATE).annotate(items=Count("*")).order_by()
    return summarise({_group(*row): items for *row, items in rows}, task=project.task)


def item_entries(
    project: Project, items: QuerySet[Item], *, ballots: bool
) -> Iterator[tuple[int, int, Entry]]:
    """The primary key, number and entry of each item, in import order."""
    rows = items.order_by("number").values_list("pk", "number", "key", "split", "fields", "source", *_STATE)
    people = {pk: f"voter-{same_as or pk}" for pk, same_as in project.members.values_list("pk", "same_as")}
    after = 0
    while page := list(rows.filter(number__gt=after)[:_PAGE]):
        votes = _ballots([row[0] for row in page], people) if ballots else {}
        for pk, after, key, split, fields, *state in page:
            group, verdict = _judged(*state)
            yield (
                pk,
                after,
                Entry(
                    key, group.source, split, fields, group.tally, group.wanted, verdict, votes.get(pk, ())
                ),
            )


def _ballots(items: list[int], pseudonyms: dict[int, str]) -> dict[int, list[Ballot]]:
    votes = Vote.objects.filter(item__in=items).order_by(F("place").asc(nulls_last=True), "pk")
    ballots = defaultdict(list)
    for item, voter, label, by_author, place, cast, seconds, manual in votes.values_list(
        "item", "voter", "label", "by_author", "place", "cast", "seconds", "manual"
    ):
        time = f"{cast:%Y-%m-%dT%H:%M:%SZ}" if cast else ""
        name = pseudonyms.get(voter, f"voter-{voter}") if voter else ""
        ballots[item].append(Ballot(name, label, by_author, bool(place), time, seconds, manual))
    return ballots


@lru_cache(maxsize=4096)
def _judged(*state: Any) -> tuple[Group, Verdict]:
    group = _group(*state)
    return group, group.verdict


def with_verdict(items: QuerySet[Item], *, status: str = "", label: int | None = None) -> QuerySet[Item]:
    """Filter by verdict: ask the rule about each tally that occurs, and keep the tallies that pass."""
    passing: dict[tuple, list[str]] = {}
    for tally, *rest in items.values_list(*_STATE).order_by().distinct():
        verdict = _group("", tally, *rest).verdict
        if status in ("", verdict.status) and label in (None, verdict.label):
            passing.setdefault(tuple(rest), []).append(tally)
    condition = Q(pk__in=[])
    for (wanted, given_status, given_label), tallies in passing.items():
        condition |= Q(tally__in=tallies, wanted=wanted, given_status=given_status, given_label=given_label)
    return items.filter(condition)


def _group(source: str, tally: str, wanted: int, given_status: str, given_label: int | None) -> Group:
    return Group(source, tally_counts(tally), wanted, given_verdict(given_status, given_label))

"""Verdicts and figures of a project as it stands now."""

from collections.abc import Iterator

from django.db.models import Count, Q, QuerySet

from adjudicate.gold import Entry
from adjudicate.summary import Group, Summary, summarise
from adjudicate.verdicts import Verdict, decide
from annotate.models import Item, Project
from annotate.models.items import given_verdict, tally_counts

# The columns from which a verdict follows.
_STATE = ("tally", "wanted", "given_status", "given_label")


def item_verdict(item: Item) -> Verdict:
    return decide(item.counts, wanted=item.wanted, given=item.given)


def project_summary(project: Project) -> Summary:
    rows = Item.of(project).values_list("source", *_STATE).annotate(items=Count("*")).order_by()
    return summarise({_group(*row): items for *row, items in rows}, task=project.task)


def project_entries(project: Project) -> Iterator[Entry]:
    """Every item in import order. One query reads them all, so they are of one moment."""
    rows = Item.of(project).order_by("number").values_list("key", "split", "fields", "source", *_STATE)
    for key, split, fields, *state in rows.iterator(2000):
        group = _group(*state)
        yield Entry(key, group.source, split, fields, group.tally, group.verdict)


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

"""The figures of a set of items, whether they come from a project or straight from a file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypedDict

from adjudicate.agreement import AgreementJson, Estimate, agreement_json, measure_agreement
from adjudicate.verdicts import Status, Verdict, decide
from annotate.imported import Given, ImportedItem
from annotate.tasks import Task

COEFFICIENT_TITLES = {
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
    "observed": "Observed agreement",
}


class Group(NamedTuple):
    """All that a summary needs to know of an item, so that items which share it are counted together."""

    source: str
    tally: tuple[int, ...]
    wanted: int
    given: Given | None
    first: tuple[int, ...] | None = None  # with extra votes, the tally without them
    ruling: int | None = None  # only where rulings are applied

    def verdict(self, task: Task) -> Verdict:
        return decide(self.tally, wanted=self.wanted, given=self.given, sides=task.sides).under(self.ruling)

    def compared(self, task: Task) -> tuple[int, ...]:
        """The votes that agreement is measured on. Extra ones would inflate it, as only disputes get them."""
        if self.first:
            tally = self.first
        elif sum(self.tally) >= self.wanted:
            tally = self.tally
        else:
            tally = (0,) * len(self.tally)
        if not task.outcomes:
            return tally
        # "Cannot decide" is on no side of a graded task, and is no point on its scale.
        return tuple(votes for votes, label in zip(tally, task.labels, strict=True) if label.side)


class SummaryJson(TypedDict):
    """What `stats --json` prints."""

    items: int
    gold: int
    majority: int
    undecided: int
    pending: int
    given: int
    votes: int
    labels: dict[str, int]
    sources: dict[str, dict[str, int]]
    agreement: AgreementJson


@dataclass(frozen=True)
class Summary:
    task: Task
    groups: Mapping[Group, int]
    statuses: Counter[Status]
    votes: int
    votes_missing: int
    given: int
    sources: dict[str, Counter[str]]  # finished items by source and label, Undecided included
    agreement: dict[str, Estimate]

    @property
    def items(self) -> int:
        return self.statuses.total()

    @property
    def finished(self) -> int:
        return self.items - self.statuses[Status.PENDING]

    @cached_property
    def outcomes(self) -> Counter[str]:
        """Finished items by label, Undecided included."""
        return sum(self.sources.values(), Counter())

    @property
    def labels(self) -> dict[str, int]:
        return {name: self.outcomes[name] for name in self.task.judged.label_names}

    def as_json(self) -> SummaryJson:
        return {
            "items": self.items,
            "gold": self.statuses[Status.GOLD],
            "majority": self.statuses[Status.MAJORITY],
            "undecided": self.statuses[Status.UNDECIDED],
            "pending": self.statuses[Status.PENDING],
            "given": self.given,
            "votes": self.votes,
            "labels": self.labels,
            "sources": {source: dict(sorted(row.items())) for source, row in self.sources.items()},
            "agreement": agreement_json(self.agreement),
        }

    def lines(self) -> Iterator[str]:
        by_status = [(status.value.capitalize(), self.statuses[status]) for status in Status]
        for name, count in [("Items", self.items), *by_status, ("Votes", self.votes), *self.labels.items()]:
            yield f"{name:22}{count:>9,}"
        for name, figure in self.agreement.items():
            value = "undefined" if figure.value is None else f"{figure.value:.6f}"
            remark = figure.reason or f"95% interval {figure.interval}"
            yield f"{COEFFICIENT_TITLES[name]:22}{value:>9}  {remark}"


def summarise(groups: Mapping[Group, int], *, task: Task) -> Summary:
    statuses: Counter[Status] = Counter()
    compared: Counter[tuple[int, ...]] = Counter()
    sources: defaultdict[str, Counter[str]] = defaultdict(Counter)
    votes = 0
    votes_missing = 0
    given = 0
    for group, items in groups.items():
        verdict = group.verdict(task)
        statuses[verdict.status] += items
        if verdict.status is not Status.PENDING:
            sources[group.source][verdict.label_name(task)] += items
        tally = group.compared(task)
        if sum(tally) > 1:
            compared[tally] += items
        votes += sum(group.tally) * items
        if group.given:
            given += items
        else:
            votes_missing += (group.wanted - sum(group.tally)) * items
    return Summary(
        task=task,
        groups=groups,
        statuses=statuses,
        votes=votes,
        votes_missing=votes_missing,
        given=given,
        sources=dict(sorted(sources.items())),
        agreement=measure_agreement(compared, scale=task.scale),
    )


def imported_group(item: ImportedItem, *, task: Task, usual: int) -> Group:
    """`usual` is the number of votes that an item wants unless it had extra ones."""
    wanted = usual + item.extra_votes
    return Group(item.source, item.tally(task), wanted, item.given, item.first_tally(task))


def summarise_records(records: Iterable[ImportedItem], *, task: Task, votes: int | None = None) -> Summary:
    usual = votes or task.votes
    groups = Counter(imported_group(item, task=task, usual=usual) for item in records)
    return summarise(groups, task=task)

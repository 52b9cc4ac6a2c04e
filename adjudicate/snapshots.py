"""An item with its votes and verdict, as releases hold it and exports and scoring read it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from adjudicate.summary import Group, imported_group
from adjudicate.verdicts import Status, Verdict
from annotate.imported import Given, ImportedItem, spare_id
from annotate.reading import Reading
from annotate.tasks import Fields, Task

DEFAULT_SPLIT = "test"  # of an item that was never given one


class VoteSnapshot(NamedTuple):
    """A vote with nothing on it that names its voter."""

    voter: str  # a pseudonym, or empty if anonymous
    label: int
    by_author: bool
    counted: bool
    time: str
    seconds: float | None
    manual: int | None
    set_aside: bool = False


class ItemSnapshot(NamedTuple):
    id: str
    source: str
    split: str
    fields: Fields
    tally: tuple[int, ...]
    wanted: int
    verdict: Verdict
    votes: Sequence[VoteSnapshot] = ()
    first: tuple[int, ...] | None = None  # with extra votes, the tally without them
    score: float | None = None  # the mean grade
    ruling: int | None = None

    @property
    def finished(self) -> bool:
        return self.verdict.status is not Status.PENDING

    @property
    def group(self) -> Group:
        given = Given(self.verdict.status.value, self.verdict.label) if self.verdict.given else None
        ruling = self.ruling if self.verdict.ruled else None
        return Group(self.source, self.tally, self.wanted, given, self.first, ruling)

    def extra_votes(self) -> set[int]:
        """The indexes of the extra votes among `votes`: the last with the labels that `first` lacks.

        They are the last two counted ones, except in some releases of version 0.1.0.
        """
        if not self.first:
            return set()
        lacking = [votes - first for votes, first in zip(self.tally, self.first, strict=True)]
        extra = set()
        for index, vote in reversed(list(enumerate(self.votes))):
            if vote.counted and lacking[vote.label] > 0:
                lacking[vote.label] -= 1
                extra.add(index)
        return extra


def imported_snapshots(
    items: Iterable[ImportedItem], *, task: Task, votes: int | None = None
) -> Iterator[ItemSnapshot]:
    usual = votes or task.votes
    if isinstance(items, Reading):
        ids = items.ids
    else:
        items = list(items)
        ids = {imported.id for imported in items}
    for number, imported in enumerate(items, 1):
        group = imported_group(imported, task=task, usual=usual)
        yield ItemSnapshot(
            id=imported.id or spare_id(number, ids),
            source=imported.source,
            split=imported.split,
            fields=imported.fields,
            tally=group.tally,
            wanted=group.wanted,
            verdict=group.verdict(task),
            first=group.first,
            score=imported.score if imported.given else task.score(group.tally),
        )

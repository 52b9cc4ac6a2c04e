"""The rule that turns an item's votes into its verdict."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from annotate.imported import Given
from annotate.tasks import UNDECIDED, Task


class Status(StrEnum):
    GOLD = "gold"
    MAJORITY = "majority"
    UNDECIDED = "undecided"
    PENDING = "pending"


class Verdict(NamedTuple):
    status: Status
    label: int | None = None  # its index among the task's labels
    given: bool = False  # stated by an imported file, with no votes behind it
    ruled: bool = False  # a reviewer's label stands in for the votes', as an export may ask

    def label_name(self, task: Task) -> str:
        if self.label is not None:
            return task.judged.label_names[self.label]
        return UNDECIDED if self.status is Status.UNDECIDED else ""

    def under(self, ruling: int | None) -> "Verdict":
        """A ruling that overturns a verdict gives its label, and never makes it gold."""
        if ruling is None or ruling == self.label or self.status is Status.PENDING:
            return self
        return self._replace(status=Status.MAJORITY, label=ruling, ruled=True)


def decide(
    tally: Sequence[int], *, wanted: int, given: Given | None = None, sides: Sequence[int | None] = ()
) -> Verdict:
    """Gold if all agree, majority if more than half do, otherwise undecided.

    `tally` holds the number of counted votes for each label. With `sides` the labels are grades, each on
    the side of an outcome or of none: equal grades are gold, and different ones on one side majority.
    """
    if given:
        return Verdict(Status(given.status), given.label, given=True)
    total = sum(tally)
    support = max(tally)
    if total < wanted:
        return Verdict(Status.PENDING)
    if sides:
        taken = {side for side, votes in zip(sides, tally, strict=True) if votes}
        if len(taken) > 1 or None in taken:
            return Verdict(Status.UNDECIDED)
        status = Status.GOLD if support == total else Status.MAJORITY
        return Verdict(status, taken.pop())
    if support == total:
        return Verdict(Status.GOLD, tally.index(support))
    if 2 * support > total:
        return Verdict(Status.MAJORITY, tally.index(support))
    return Verdict(Status.UNDECIDED)

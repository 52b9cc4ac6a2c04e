"""The rule that turns an item's votes into its verdict."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from annotate.reading import Given
from annotate.tasks import UNDECIDED, Task


class Status(StrEnum):
    GOLD = "gold"
    MAJORITY = "majority"
    UNDECIDED = "undecided"
    PENDING = "pending"


class Verdict(NamedTuple):
    status: Status
    label: int | None = None  # its place among the task's labels
    given: bool = False  # stated by an imported file, with no votes behind it

    def label_name(self, task: Task) -> str:
        if self.label is not None:
            return task.label_names[self.label]
        return UNDECIDED if self.status is Status.UNDECIDED else ""


def decide(tally: Sequence[int], *, wanted: int, given: Given | None = None) -> Verdict:
    """Gold if all agree, majority if more than half do, otherwise undecided.

    `tally` holds the number of counted votes for each label.
    """
    if given:
        return Verdict(Status(given.status), given.label, given=True)
    total, support = sum(tally), max(tally)
    if total < wanted:
        return Verdict(Status.PENDING)
    if support == total:
        return Verdict(Status.GOLD, tally.index(support))
    if 2 * support > total:
        return Verdict(Status.MAJORITY, tally.index(support))
    return Verdict(Status.UNDECIDED)

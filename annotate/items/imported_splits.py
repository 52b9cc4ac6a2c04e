"""Checking the splits that a file gives against those that its premises are in already."""

from collections import defaultdict
from functools import cached_property

from django.db.models import Q

from annotate.imported import ImportedItem
from annotate.models import Item, Project, UnfinishedRelease
from annotate.reading import Report
from annotate.reading.report import Problem
from annotate.sameness import sameness

_RELEASED_WITH_NO_SPLIT = "test"


class _Home:
    """The splits that one premise is in."""

    def __init__(self) -> None:
        self.splits: set[str] = set()
        self.assigned = False  # by a release, and not by a file


class SplitCheck:
    """A file may put a premise in two splits itself, but may not contradict a split that a release assigned."""

    def __init__(self, project: Project, report: Report) -> None:
        self._project = project
        self._report = report
        self._premise = project.task.fields[0]

    def check(self, item: ImportedItem) -> None:
        if not item.split:
            return
        home = self._homes.get(sameness(item.fields[self._premise.name]))
        if not home or item.split in home.splits:
            return
        premise = self._premise.heading.lower()
        where = f"this {premise} in {' and '.join(sorted(home.splits))}"
        if home.assigned:
            text = f"A release has put {where}, for good. Give this row no split, and it will go there too."
            self._report.error(Problem(text), item.row)
        elif home.splits:
            self._report.warn(Problem(f"The project has {where}, so it will be in two splits."), item.row)
        elif item.split != _RELEASED_WITH_NO_SPLIT:
            text = f"Released items with this {premise} will move from test to {item.split}."
            self._report.warn(Problem(text), item.row)

    @cached_property
    def _homes(self) -> dict[int, _Home]:
        """Read only if the file gives a split."""
        unfinished = UnfinishedRelease.objects.filter(project=self._project).values("number")
        placed = Item.ever_in(self._project).filter(~Q(split="") | Q(frozen_in__isnull=False))
        fixed = placed.exclude(split_in__in=unfinished).exclude(split="", frozen_in__in=unfinished)
        homes: defaultdict[int, _Home] = defaultdict(_Home)
        for fields, split, release in fixed.values_list("fields", "split", "split_in").iterator(2000):
            home = homes[sameness(fields[self._premise.name])]
            if split:
                home.splits.add(split)
                if release is not None:
                    home.assigned = True
        return homes

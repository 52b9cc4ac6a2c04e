"""Choosing the splits of a release, before anything is fixed."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from adjudicate.items.homes import FINISHED, project_homes, split_as_of
from adjudicate.items.live import item_verdict
from adjudicate.models import Release
from adjudicate.releases.reading import empty_splits
from adjudicate.snapshots import DEFAULT_SPLIT
from adjudicate.splits import Shares, assign_splits, in_usual_order
from annotate.models import Item, Project
from annotate.sameness import sameness
from tercet.base.text import counted
from tercet.errors import TercetError


class Division(NamedTuple):
    shares: Shares
    seed: int
    items: list[int]  # the primary keys of the finished items, in import order
    new_splits: dict[int, str]  # for those of them that get their split now
    sizes: dict[str, int]
    moved: int  # items that the last release had in another split
    anew: bool  # whether the splits that earlier releases assigned are given up

    def describe(self) -> str:
        splits = ", ".join(f"{size:,} {split}" for split, size in self.sizes.items())
        held = f"A release would hold {counted(len(self.items), 'item')}: {splits}."
        return f"{held} {self.warning()}".strip()

    def warning(self) -> str:
        if not self.moved:
            return ""
        return (
            f"{counted(self.moved, 'item')} would be in another split than in the last release, so scores on "
            "the two could not be compared."
        )


class _Row(NamedTuple):
    pk: int
    premise: int  # its sameness
    label: int | None
    split: str  # its own, or else that of its premise
    has_own: bool


def divide(project: Project, *, shares: Shares = (), seed: int | None = None) -> Division:
    """Items with no split follow their premise, or else `shares`, or else the last shares that were used."""
    last = Release.of(project).last()
    finished = Item.of(project).filter(FINISHED).order_by("number")
    if not finished.exists():
        raise TercetError("No item is finished yet, so there is nothing to release.")
    last_shares = [(name, share) for name, share in last.shares] if last else []
    last_seed = last.seed if last else 0
    seed = last_seed if seed is None else seed
    asked = [(name, share) for name, share in shares]
    anew = bool(asked) and _badly_divided(project)
    as_of = last.number if last and not anew else 0
    rows = list(_rows(project, finished, as_of=as_of, assigning=bool(asked or last_shares)))
    as_last_time = asked == last_shares and seed == last_seed
    if asked and not as_last_time and all(row.has_own for row in rows):
        raise TercetError("Every finished item has a split already, and a split holds in all later releases.")
    shares = asked or last_shares
    chosen = {}
    if shares:
        to_assign = ((row.premise, row.label, row.split) for row in rows)
        chosen = assign_splits(to_assign, shares=shares, seed=seed)
    splits = [row.split or chosen.get(row.premise, "") for row in rows]
    sizes = Counter(split or DEFAULT_SPLIT for split in splits)
    new_splits = {row.pk: split for row, split in zip(rows, splits, strict=True) if split and not row.has_own}
    division = Division(
        shares=shares,
        seed=seed,
        items=[row.pk for row in rows],
        new_splits=new_splits,
        moved=_count_moved(last, new_splits),
        sizes={split: sizes[split] for split in in_usual_order(sizes)},
        anew=anew,
    )
    if empty := [name for name, _ in asked if not sizes[name]]:
        premises = {row.premise for row in rows}
        raise TercetError(_explain_empty(project, division, empty, premises=len(premises)))
    return division


def _count_moved(last: Release | None, new_splits: dict[int, str]) -> int:
    if not (last and new_splits):
        return 0
    released = last.items.values_list("item", "split").iterator(5000)
    return sum(new_splits.get(pk, split) != split for pk, split in released)


def _badly_divided(project: Project) -> bool:
    """Version 0.1.0 could fix shares that left a split empty. Until some shares work, others may be tried."""
    divided = [release for release in Release.of(project) if release.shares]
    return bool(divided) and all(empty_splits(release) for release in divided)


def _rows(project: Project, finished: QuerySet[Item], *, as_of: int, assigning: bool) -> Iterator[_Row]:
    task = project.task
    homes = project_homes(project, as_of=as_of)
    if not (assigning or homes):
        for pk in finished.values_list("pk", flat=True).iterator(5000):
            yield _Row(pk, premise=0, label=None, split="", has_own=False)  # no text needs to be read
        return
    items = finished.annotate(own_split=split_as_of(project, as_of)).defer("extras", "search")
    for item in items.iterator(2000):
        premise = item.fields[task.fields[0].name]
        split = item.own_split or homes.of(premise)
        label = item_verdict(item, task).label
        yield _Row(item.pk, sameness(premise), label, split, has_own=bool(item.own_split))


def _explain_empty(project: Project, division: Division, empty: list[str], *, premises: int) -> str:
    field = project.task.fields[0].heading.lower()
    return (
        f"These shares would leave {' and '.join(empty)} empty. {division.describe()} Items with the same "
        f"{field} stay together, and these items form {counted(premises, 'such group')}. Nothing was released. "
        "Give the small splits larger shares, name fewer splits, or wait for more items."
    )

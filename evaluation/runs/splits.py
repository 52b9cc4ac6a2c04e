"""Reading the items of a release's split, and drawing shots from its train split."""

from collections.abc import Iterator

from adjudicate.models import Release
from adjudicate.releases.reading import split_sizes
from adjudicate.snapshots import ItemSnapshot
from adjudicate.splits import EXAMPLE
from adjudicate.stored_form import from_stored
from annotate.models import Item, Project
from evaluation.prompts.assembling import Sampler, pick_shots
from tercet.base.text import counted
from tercet.errors import TercetError

MAX_SHOTS = 100
_PAGE = 5000


def items_in(release: Release, split: str, *, limit: int | None = None) -> Iterator[tuple[int, ItemSnapshot]]:
    """In release order, each with the id of its `ReleasedItem`."""
    rows = release.items.filter(split=split).order_by("number").values_list("pk", "entry")
    # Read a page at a time, because SQLite cannot begin to write while a long read is open.
    numbers = list(rows.values_list("number", flat=True)[:limit])
    for start in range(0, len(numbers), _PAGE):
        on_page = numbers[start : start + _PAGE]
        page = list(rows.filter(number__range=(on_page[0], on_page[-1])))
        for pk, stored in page:
            yield pk, from_stored(stored)


def shots_for(
    release: Release, items: list[int], *, count: int, sampler: Sampler, seed: int
) -> list[list[int]]:
    """Each item's shots. Both are given as ids of `ReleasedItem`."""
    if not count:
        return [[] for _ in items]
    if count > MAX_SHOTS:
        raise TercetError(f"A prompt can have {MAX_SHOTS} shots at most.")
    train = [pk for pk, item in items_in(release, "train") if item.verdict.label is not None]
    if not train:
        raise TercetError(
            f"Shots come from the train split, and {release} has none. {_way_to_train(release.project)}"
        )
    usable = len(train)
    if not set(items).isdisjoint(train):
        usable -= 1  # no item is its own shot
    if usable < count:
        raise TercetError(f"The train split of {release} can give only {counted(usable, 'shot')}.")
    return list(pick_shots(items, train, count=count, sampler=sampler, seed=seed))


def _way_to_train(project: Project) -> str:
    having = [release for release in Release.of(project) if "train" in split_sizes(release)]
    if having:
        return f"{having[-1]} has one."
    by_import = "a file with the split train (--split train), and make a release."
    if not Item.of(project).filter(split="").exists():
        return f"Import {by_import}"
    dividing = f"tercet release {project.slug} --splits {EXAMPLE}"
    return f"Divide the set for good, under Releases or with: {dividing}. Or import {by_import}"

"""Making a release."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from adjudicate.entries import DEFAULT_SPLIT, Entry
from adjudicate.facts import release_facts, sameness
from adjudicate.live import item_entries, item_verdict
from adjudicate.models import Release, ReleasedItem
from adjudicate.releases import checksum, stored_entries
from adjudicate.splits import Shares, assign_splits
from annotate.manual import current_manual
from annotate.models import Item, Project
from annotate.staffing import leads_have_voted
from tercet import bulk
from tercet.errors import TercetError

_STEP = 900


class Frozen(NamedTuple):
    release: Release
    is_new: bool  # false if nothing had changed since this, the last one


def make_release(
    project: Project,
    *,
    shares: Shares = (),
    seed: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Frozen:
    """Freeze the finished items. Those without a split are assigned by `shares`, or by the last ones used."""
    last = Release.of(project).last()
    finished = Item.of(project).filter(Q(counted=F("wanted")) | ~Q(given_status="")).order_by("number")
    ids = list(finished.values_list("pk", flat=True))
    if not ids:
        raise TercetError("No item is finished yet, so there is nothing to release.")
    if shares and not finished.filter(split="").exists():
        raise TercetError("Every finished item has a split already, and a split holds in all later releases.")
    release = _begin(project, last, shares=shares, seed=seed)
    try:
        splits = _new_splits(release, finished) if release.shares else {}
        for done in range(0, len(ids), _STEP):
            with bulk.short_step():
                _freeze(release, finished.filter(pk__in=ids[done : done + _STEP]), splits)
            progress(min(done + _STEP, len(ids)), len(ids))
        digest = checksum(project, release.manual, stored_entries(release))
        if last and last.checksum == digest:
            _discard(release)
            return Frozen(last, is_new=False)
        facts = release_facts(release, last, entries=partial(_touching, release))
        _touch(release, checksum=digest, facts=facts)
    except BaseException:
        _discard(release)
        raise
    return Frozen(Release.objects.get(pk=release.pk), is_new=True)


def _begin(project: Project, last: Release | None, *, shares: Shares, seed: int | None) -> Release:
    quiet = timezone.now() - timedelta(seconds=15)
    for abandoned in project.releases.filter(checksum="", created__lt=quiet):
        _discard(abandoned)
    try:
        with transaction.atomic():
            return project.releases.create(
                number=last.number + 1 if last else 1,
                manual=current_manual(project).number,
                leads_voted=leads_have_voted(project),
                shares=list(shares or (last.shares if last else [])),
                seed=seed if seed is not None else last.seed if last else 0,
            )
    except IntegrityError:
        raise TercetError("Another release of this project is being made. Try again in a minute.") from None


def _touch(release: Release, **changes: Any) -> None:
    if not Release.objects.filter(pk=release.pk, manual=release.manual).update(
        created=timezone.now(), **changes
    ):
        raise TercetError("This release stalled and was given up. Try again.")


def _new_splits(release: Release, finished: QuerySet[Item]) -> dict[int, str]:
    """The split of each item that has none. Items stay with others that share their first field."""
    first = release.project.task.fields[0].name
    groups: dict[int, int] = {}
    rows = [
        (
            item.pk,
            groups.setdefault(sameness(item.fields[first]), len(groups)),
            item_verdict(item, release.project.task).label,
            item.split,
        )
        for item in finished.defer("extras", "search").iterator(2000)
    ]
    chosen = assign_splits((row[1:] for row in rows), shares=release.shares, seed=release.seed)
    return {pk: chosen[group] for pk, group, _, split in rows if not split}


def _freeze(release: Release, items: QuerySet[Item], splits: dict[int, str]) -> None:
    _touch(release)
    # From this lock on, a vote's transaction sees that the item is frozen.
    ids = list(items.select_for_update(no_key=True).values_list("pk", flat=True))
    locked = Item.objects.filter(pk__in=ids)
    locked.filter(frozen_in=None).update(frozen_in=release.number)
    for split in {splits[pk] for pk in ids if pk in splits}:
        locked.filter(pk__in=[pk for pk in ids if splits.get(pk) == split]).update(
            split=split, split_in=release.number
        )
    rows = []
    for pk, number, entry in item_entries(release.project, locked, ballots=True):
        entry = entry._replace(split=entry.split or DEFAULT_SPLIT)
        rows.append((release.pk, pk, number, entry.split, entry.to_text()))
    bulk.insert(ReleasedItem, ("release_id", "item_id", "number", "split", "entry"), rows)


def _discard(release: Release) -> None:
    # Wiping the manual's number stops the release's maker, should it only have stalled.
    if not Release.objects.filter(pk=release.pk, checksum="").update(manual=0):
        return
    while ids := list(release.items.values_list("item", flat=True)[:_STEP]):
        with bulk.short_step():
            Item.objects.filter(pk__in=ids, frozen_in=release.number).update(frozen_in=None)
            Item.objects.filter(pk__in=ids, split_in=release.number).update(split="", split_in=None)
            release.items.filter(item__in=ids).delete()
    Release.objects.filter(pk=release.pk).delete()


def _touching(release: Release) -> Iterator[Entry]:
    """Its entries, with a sign of life now and then."""
    numbers = list(release.items.order_by("number").values_list("number", flat=True))
    for start in numbers[::20_000]:
        _touch(release)
        page = release.items.filter(number__gte=start).order_by("number").values_list("entry", flat=True)
        yield from map(Entry.from_text, page[:20_000])

"""Making a release. It is written in short steps and becomes whole in the last; see `annotate.items.frozen`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from django.db import DatabaseError, IntegrityError, transaction
from django.utils import timezone

from adjudicate.items.homes import FINISHED
from adjudicate.items.live import item_snapshots
from adjudicate.models import Release, ReleasedItem
from adjudicate.releases.dividing import Division, divide
from adjudicate.releases.facts import release_facts
from adjudicate.releases.reading import checksum, release_snapshots, stored_snapshots
from adjudicate.snapshots import DEFAULT_SPLIT
from adjudicate.splits import Shares
from adjudicate.stored_form import to_stored
from annotate.activity import Actor, record
from annotate.items.frozen import give_up_release, release_lock
from annotate.models import Item, Project, UnfinishedRelease, Vote
from annotate.people.setting_aside import finish_recounts
from annotate.people.staffing import leads_have_voted
from annotate.training.manual import current_manual
from tercet.base import bulk
from tercet.errors import Conflict, TercetError

MAKING_A_RELEASE = "Making a release"  # the job's title, and the entry in the activity log
_STEP = 900
_BUSY = "Another release of this project is being made. Try again when it is done."


class Frozen(NamedTuple):
    release: Release
    is_new: bool  # false if nothing had changed since this, the last one


def preview_release(project: Project, *, shares: Shares = (), seed: int | None = None) -> Division:
    """How a release would be divided if it were made now."""
    finish_recounts(project)
    return divide(project, shares=shares, seed=seed)


def make_release(
    project: Project,
    *,
    shares: Shares = (),
    seed: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    by: Actor | None = None,
) -> Frozen:
    """Freeze the finished items. Those without a split are assigned by `shares`, or by the last ones used."""
    frozen = _make(project, shares=shares, seed=seed, progress=progress)
    record(by, MAKING_A_RELEASE, project=project)
    return frozen


def _make(
    project: Project, *, shares: Shares, seed: int | None, progress: Callable[[int, int], None]
) -> Frozen:
    with release_lock(project.pk, refusal=_BUSY):
        give_up_release(project.pk)
        for abandoned in project.releases.filter(checksum=""):
            _discard(abandoned)
        division = preview_release(project, shares=shares, seed=seed)
        last = Release.of(project).last()
        release, marker = _begin(project, last, division)
        try:
            for items in _steps(division.items, progress):
                with bulk.short_step():
                    _hold(marker)
                    _freeze(release, items, division.new_splits)
            if _finish(release, marker, last, anew=division.anew):
                return Frozen(Release.objects.get(pk=release.pk), is_new=True)
            assert last
            return Frozen(last, is_new=False)
        finally:
            # This can fail on a full disk, say. The marks are then void, and the next release clears them.
            with suppress(DatabaseError):
                _discard(release)


def _begin(project: Project, last: Release | None, division: Division) -> tuple[Release, UnfinishedRelease]:
    number = last.number + 1 if last else 1
    try:
        with transaction.atomic():
            release = project.releases.create(
                number=number,
                manual=current_manual(project).number,
                leads_voted=leads_have_voted(project),
                shares=list(division.shares),
                seed=division.seed,
            )
            marker = UnfinishedRelease.objects.create(project=project, number=number)
            return release, marker
    except IntegrityError:
        raise Conflict(_BUSY) from None


def _steps(items: Sequence[int], progress: Callable[[int, int], None]) -> Iterator[Sequence[int]]:
    for done in range(0, len(items), _STEP):
        yield items[done : done + _STEP]
        progress(min(done + _STEP, len(items)), len(items))


def _hold(marker: UnfinishedRelease) -> None:
    """Keep the release from being given up during this transaction, unless it has been already."""
    if not UnfinishedRelease.objects.filter(pk=marker.pk, given_up=False).update(given_up=False):
        raise Conflict("An import was undone or another release begun meanwhile, so this one was not made.")


def _freeze(release: Release, step: Sequence[int], new_splits: dict[int, str]) -> None:
    finished = Item.of(release.project).filter(FINISHED, pk__in=step).order_by("pk")
    # From this lock on, a vote's transaction sees that the vote is frozen.
    ids = list(finished.select_for_update(no_key=True).values_list("pk", flat=True))
    locked = Item.objects.filter(pk__in=ids)
    locked.filter(frozen_in=None).update(frozen_in=release.number)
    Vote.objects.filter(item__in=ids, frozen_in=None).update(frozen_in=release.number)
    for split in {new_splits[pk] for pk in ids if pk in new_splits}:
        assigned = [pk for pk in ids if new_splits.get(pk) == split]
        Item.objects.filter(pk__in=assigned).update(split=split, split_in=release.number)
    rows = []
    for pk, number, item in item_snapshots(release.project, locked, with_votes=True, as_of=release.number):
        item = item._replace(split=item.split or DEFAULT_SPLIT)
        rows.append((release.pk, pk, number, item.split, to_stored(item)))
    bulk.insert(ReleasedItem, ("release_id", "item_id", "number", "split", "entry"), rows)


def _finish(release: Release, marker: UnfinishedRelease, last: Release | None, *, anew: bool) -> bool:
    """Make the release whole, unless it is the same as the last."""
    if not release.items.exists():
        raise TercetError("No item is finished any more, so there is nothing to release.")
    digest = checksum(release.project, release.manual, stored_snapshots(release))
    if last and last.checksum == digest:
        return False
    facts = release_facts(release, last, snapshots=partial(release_snapshots, release))
    with transaction.atomic():
        _hold(marker)
        Release.objects.filter(pk=release.pk).update(checksum=digest, facts=facts, created=timezone.now())
        marker.delete()
        if anew:  # items that are excluded or pending must not come back with the split that they had
            assigned_earlier = Item.objects.filter(project=release.project, split_in__lt=release.number)
            assigned_earlier.update(split="", split_in=None)
    return True


def _discard(release: Release) -> None:
    """Remove a release and its marks, unless it is whole."""
    unfinished = Release.objects.filter(pk=release.pk, checksum="")
    while True:
        with bulk.short_step():
            if not unfinished.select_for_update():
                return
            ids = list(release.items.order_by("number").values_list("item", flat=True)[:_STEP])
            if not ids:
                UnfinishedRelease.objects.filter(project=release.project_id).delete()
                unfinished.delete()
                return
            items = Item.objects.filter(pk__in=ids)
            list(items.order_by("pk").select_for_update(no_key=True).values_list("pk"))  # takes the locks
            items.filter(frozen_in=release.number).update(frozen_in=None)
            items.filter(split_in=release.number).update(split="", split_in=None)
            Vote.objects.filter(item__in=ids, frozen_in=release.number).update(frozen_in=None)
            release.items.filter(item__in=ids).delete()

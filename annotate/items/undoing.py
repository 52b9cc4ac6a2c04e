"""Undoing an import."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from annotate.activity import Actor, record
from annotate.items.batches import BUSY, discard
from annotate.items.frozen import give_up_release, release_lock
from annotate.models import Assignment, Event, Import, Item, Slot, UnfinishedRelease, Vote
from tercet.base.text import counted, quote
from tercet.errors import TercetError


def undo_import(batch: Import, *, by: Actor | None = None) -> None:
    """Remove an import on which nobody has voted and from which nothing was released."""
    refusal = "A release of this project is being made. Try again when it is done."
    try:
        with release_lock(batch.project_id, refusal=refusal), transaction.atomic():
            _hide(batch, by=by)
    except IntegrityError:
        raise TercetError(BUSY) from None
    discard(batch)


def _hide(batch: Import, *, by: Actor | None) -> None:
    """Once this commits, the items are gone for everyone, and only their rows are left to remove."""
    stored = Import.objects.filter(pk=batch.pk)
    was_visible = stored.filter(done=True).exists()
    stored.update(done=False, touched=timezone.now())
    give_up_release(batch.project_id)
    _check_untouched(batch)
    Slot.objects.filter(project=batch.project_id, batch=batch).exclude(holder=None).delete()
    if was_visible:  # or else this takes up an undoing that was killed, and has its entry
        record(by, f"Undoing {batch.name}", project=batch.project)


def _check_untouched(batch: Import) -> None:
    items = Item.objects.filter(project=batch.project_id, batch=batch)
    refusal = f"{quote(batch.name)} cannot be undone: its items"
    # Locking every item that was served waits out the votes that are on their way.
    served = Assignment.objects.filter(member__project=batch.project_id).values("item")
    list(items.filter(pk__in=served).select_for_update(no_key=True).values_list("pk"))
    votes = Vote.objects.filter(item__in=items).exclude(cast=None).count()
    if votes:
        raise TercetError(f"{refusal} have {counted(votes, 'vote')} cast here.")
    if Event.objects.filter(item__in=items).exclude(by=None).exists():
        raise TercetError(f"{refusal} have been flagged or reviewed.")
    unfinished = UnfinishedRelease.objects.filter(project=batch.project_id).values("number")
    if items.exclude(frozen_in=None).exclude(frozen_in__in=unfinished).exists():
        raise TercetError(f"{refusal} are in a release.")

"""The row that stands for one file's import: opening it, keeping it alive, and discarding it with its items."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Max, Q
from django.utils import timezone

from annotate.models import Import, Item, Project, Vote
from annotate.reading import Report
from tercet.base import bulk
from tercet.base.text import quote
from tercet.errors import TercetError

BUSY = "Another file is being imported into this project. Try again in a minute."
# An import that has written nothing for this long was killed.
_ABANDONED_AFTER = timedelta(seconds=60)
_DISCARDED_AT_ONCE = 900


def open_batch(project: Project, report: Report, checksum: str) -> Import:
    """Begin the project's one unfinished import."""
    # The same file again is a retry, and need not wait for its killed forerunner to be given up.
    # One with no checksum was being removed, and whoever did that may have been stopped too.
    given_up = Q(touched__lt=timezone.now() - _ABANDONED_AFTER) | Q(checksum__in=[checksum, ""])
    for abandoned in project.imports.filter(given_up, done=False):
        discard(abandoned)
    name = _storable(report.name)
    try:
        with transaction.atomic():
            return project.imports.create(name=name, checksum=checksum, item_count=report.items)
    except IntegrityError:
        raise TercetError(BUSY) from None


def touch(batch: Import, *, done: bool = False) -> None:
    """Say that the import is alive. With `done`, its items become visible."""
    # The checksum is wiped by whoever gives this import up, so a stalled one cannot wake and go on.
    still_ours = Import.objects.filter(pk=batch.pk, checksum=batch.checksum)
    if not still_ours.update(touched=timezone.now(), done=done):
        raise TercetError("This import stalled and was given up. Nothing was imported; try again.")


def discard(batch: Import) -> None:
    """Remove an unfinished import, in steps as short as those that wrote it."""
    if not Import.unfinished().filter(pk=batch.pk).update(checksum=""):
        return
    items = Item.objects.filter(project=batch.project_id, batch=batch).order_by("-number")
    while ids := list(items.values_list("pk", flat=True)[:_DISCARDED_AT_ONCE]):
        with bulk.short_step():
            Vote.objects.filter(item__in=ids).only("pk").delete()
            Item.objects.filter(pk__in=ids).only("pk").delete()
    # A name that is linked or set aside stays so, for when the corrected file is imported.
    batch.project.members.filter(role="", same_as=None, set_aside=False, votes=None).delete()
    with transaction.atomic():
        # The numbers are given back, so that a corrected file gets the ids that the faulty one had.
        project = Project.objects.select_for_update(no_key=True).get(pk=batch.project_id)
        deleted, _kinds = Import.objects.filter(pk=batch.pk).delete()
        if deleted:
            remaining = Item.objects.filter(project=project)
            project.last_number = remaining.aggregate(last=Max("number", default=0))["last"]
            project.save(update_fields=["last_number"])


def _storable(name: str) -> str:
    if name.isprintable():
        return name[-255:]
    quoted = quote(name, limit=40)  # which escapes what cannot be printed
    return quoted[1:-1]

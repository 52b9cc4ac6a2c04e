"""Importing a file into a project: all of it, or nothing."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import Max
from django.utils import timezone

from annotate.models import Import, Item, Project, Slot, Vote
from annotate.reading import Reading, ReadingOptions, Report, read_items
from annotate.reading.records import voter_key
from annotate.reading.report import Problem
from annotate.storing import store_records
from annotate.voters import ImportedVoters
from tercet import bulk
from tercet.errors import TercetError
from tercet.text import quote

# An import that has written nothing for this long was killed.
_ABANDONED_AFTER = timedelta(seconds=60)


class Imported(NamedTuple):
    report: Report
    repeats: Import | None  # the earlier import of the same file, in which case nothing is added


def import_file(
    project: Project,
    path: str | Path,
    *,
    options: ReadingOptions | None = None,
    name: str = "",
    dry_run: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Imported:
    """Add a file's items, or raise a ReadError with everything that is wrong and add none."""
    with read_items(
        path,
        task=project.task,
        votes=project.votes_wanted,
        language=project.language,
        options=options,
        name=name,
    ) as reading:
        with Path(path).open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        imported = project.imports.filter(checksum=checksum, done=True)
        if earlier := imported.first():
            return Imported(reading.report, earlier)
        if dry_run:
            _compare(project, reading)
            return Imported(reading.report, None)
        with _batch(project, reading.report, checksum) as batch:
            if imported.exists():
                raise TercetError("This file was imported a moment ago. Nothing was added.")
            _compare(project, reading)
            _write(batch, reading, progress)
        bulk.analyse(Item, Slot, Vote)
        return Imported(reading.report, None)


def _compare(project: Project, reading: Reading) -> None:
    """Check the file against what the project holds."""
    items, report = Item.of(project), reading.report
    if not items.exists():
        return
    digests = set(items.values_list("digest", flat=True).iterator())
    linked = ImportedVoters(project).linked()
    for records in reading.batches():
        taken = set(items.filter(key__in=[r.id for r in records if r.id]).values_list("key", flat=True))
        for record in records:
            if record.id in taken:
                text = "The project already has an item with this id. Change it, or say that no column is the id."
                report.error(Problem(text, option="--map id="), record.row)
            elif record.digest in digests:
                report.warn(Problem("The project already has this pair. Both are kept."), record.row)
            people = [
                linked[key] for vote in record.votes if linked and (key := voter_key(vote.voter)) in linked
            ]
            if len(set(people)) < len(people):
                report.error(Problem("Two of these voters are linked to one member. Unlink one."), record.row)
    report.check()


@contextmanager
def _batch(project: Project, report: Report, checksum: str) -> Iterator[Import]:
    for abandoned in project.imports.filter(done=False, touched__lt=timezone.now() - _ABANDONED_AFTER):
        discard(abandoned)
    try:
        with transaction.atomic():
            name = quote(report.name, limit=40)[1:-1] if not report.name.isprintable() else report.name[-255:]
            batch = project.imports.create(name=name, checksum=checksum, item_count=report.items)
    except IntegrityError:
        raise TercetError(
            "Another file is being imported into this project. Try again in a minute."
        ) from None
    try:
        yield batch
        _touch(batch, done=True)
    except BaseException:
        discard(batch)
        raise


def _write(batch: Import, reading: Reading, progress: Callable[[int, int], None]) -> None:
    project = batch.project
    last = Item.objects.filter(project=project).aggregate(last=Max("number", default=0))["last"]
    voters = ImportedVoters(project)
    # An item with no id goes by its number, which a later row may have as its id.
    numeric_ids = (
        {record.id for record in reading if record.id.isdigit()}
        if "id" in reading.report.columns.values()
        else set()
    )
    done = 0
    for records in reading.batches():
        with bulk.short_step():
            _touch(batch)
            store_records(
                project, records, first=last + done + 1, batch=batch, voters=voters, avoid=numeric_ids
            )
        done += len(records)
        progress(done, batch.item_count)


def _touch(batch: Import, *, done: bool = False) -> None:
    # The checksum is wiped by whoever gives this import up, so a stalled one cannot wake and go on.
    if not Import.objects.filter(pk=batch.pk, checksum=batch.checksum).update(
        touched=timezone.now(), done=done
    ):
        raise TercetError("This import stalled and was given up. Nothing was imported; try again.")


def discard(batch: Import) -> None:
    """Remove an unfinished import, in steps as short as those that wrote it."""
    if not Import.unfinished().filter(pk=batch.pk).update(checksum=""):
        return
    items = Item.objects.filter(project=batch.project_id, batch=batch).order_by("-number")
    while ids := list(items.values_list("pk", flat=True)[:900]):
        with bulk.short_step():
            Vote.objects.filter(item__in=ids).only("pk").delete()
            Item.objects.filter(pk__in=ids).only("pk").delete()
    batch.project.members.filter(role="", same_as=None, votes=None).delete()
    Import.objects.filter(pk=batch.pk).delete()

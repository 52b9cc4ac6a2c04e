"""Importing a file into a project: all of it, or nothing."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import Max, Q
from django.utils import timezone

from annotate import signals
from annotate.imported import voter_key
from annotate.items.counting import settle_items
from annotate.items.examples import describe_marked, mark_new_items
from annotate.items.frozen import give_up_release, release_lock
from annotate.items.imported_splits import SplitCheck
from annotate.items.storing import reserve_numbers, store_items
from annotate.models import Assignment, Event, Import, Item, Project, Slot, UnfinishedRelease, Vote
from annotate.people.voters import ImportedVoters
from annotate.reading import Reading, ReadingOptions, Report, read_items
from annotate.reading.report import Problem
from tercet.base import bulk
from tercet.base.text import counted, quote
from tercet.errors import TercetError

# An import that has written nothing for this long was killed.
_ABANDONED_AFTER = timedelta(seconds=60)
_TOUCH_EVERY = 1000
_BUSY = "Another file is being imported into this project. Try again in a minute."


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
    only_new = bool(options and options.only_new)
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
            if not dry_run:  # that import may have been stopped just before it said so
                signals.imported.send(Import, project=project)
            return Imported(reading.report, earlier)
        if dry_run:
            _compare(project, reading, only_new=only_new)
            return Imported(reading.report, None)
        with bulk.loading(), _batch(project, reading.report, checksum) as batch:
            if imported.exists():
                raise TercetError("This file was imported a moment ago. Nothing was added.")
            known = _compare(project, reading, only_new=only_new)
            _write(batch, reading, progress, leave_out=known)
            bulk.analyse(Item, Slot, Vote)
            _settle(batch, reading.report)
        signals.imported.send(Import, project=project)
        return Imported(reading.report, None)


def _compare(project: Project, reading: Reading, *, only_new: bool) -> set[int]:
    """Check the file against what the project holds. Returns the rows to leave out."""
    items, report = Item.ever_in(project), reading.report
    known: set[int] = set()
    if not items.exists():
        return known
    digests = set(items.values_list("digest", flat=True).iterator())
    linked = ImportedVoters(project).linked()
    splits = SplitCheck(project, report)
    for records in reading.batches():
        taken = set(items.filter(key__in=[r.id for r in records if r.id]).values_list("key", flat=True))
        for record in records:
            if only_new and record.digest in digests:
                known.add(record.row)
                report.count(record.complete(project.votes_wanted), len(record.votes), sign=-1)
            elif record.id in taken:
                text = "The project already has an item with this id. Change it, or say that no column is the id."
                report.error(Problem(text, option="--map id="), record.row)
            elif record.digest in digests:
                report.warn(
                    Problem("The project already has this pair. Both are kept.", option="--only-new"),
                    record.row,
                )
            if record.row not in known:
                splits.check(record)
            people = [
                linked[key] for vote in record.votes if linked and (key := voter_key(vote.voter)) in linked
            ]
            if len(set(people)) < len(people):
                report.error(Problem("Two of these voters are linked to one member. Unlink one."), record.row)
    if known:
        report.notes.append(
            f"Left out, with their votes: {counted(len(known), 'pair')} that the project has."
        )
    if not report.items:
        report.error(Problem("The project already has every pair of this file."))
    report.check()
    return known


@contextmanager
def _batch(project: Project, report: Report, checksum: str) -> Iterator[Import]:
    # The same file again is a retry, and need not wait for its killed forerunner to be given up.
    # One with no checksum was being removed, and whoever did that may have been stopped too.
    given_up = Q(touched__lt=timezone.now() - _ABANDONED_AFTER) | Q(checksum__in=[checksum, ""])
    for abandoned in project.imports.filter(given_up, done=False):
        _discard(abandoned)
    try:
        with transaction.atomic():
            name = quote(report.name, limit=40)[1:-1] if not report.name.isprintable() else report.name[-255:]
            batch = project.imports.create(name=name, checksum=checksum, item_count=report.items)
    except IntegrityError:
        raise TercetError(_BUSY) from None
    try:
        yield batch
        _touch(batch, done=True)
    except BaseException:
        _discard(batch)
        raise


def _write(
    batch: Import, reading: Reading, progress: Callable[[int, int], None], *, leave_out: set[int]
) -> None:
    project = batch.project
    first, voters = reserve_numbers(project, reading.report.items), ImportedVoters(project)
    # An item with no id goes by its number, which another may have as its imported id.
    keys = chain(reading.ids, Item.objects.filter(project=project).values_list("key", flat=True).iterator())
    numeric_ids = {key for key in keys if (digits := key.lstrip("#")).isdecimal() and int(digits) >= first}
    done = 0
    batch.item_count = reading.report.items
    batch.has_ids = bool(reading.ids)
    for read in reading.batches():
        if not (records := [record for record in read if record.row not in leave_out]):
            continue
        with bulk.short_step():
            _touch(batch)
            store_items(project, records, first=first + done, batch=batch, voters=voters, avoid=numeric_ids)
        done += len(records)
        batch.votes_left_out += sum(record.votes_left_out for record in records)
        progress(done, batch.item_count)
    batch.save(update_fields=["item_count", "has_ids", "votes_left_out"])


def _settle(batch: Import, report: Report) -> None:
    """Before anyone sees the new items, hold them to the voters set aside and to the manual's examples."""
    project = batch.project
    aside = list(project.members.filter(set_aside=True))
    votes = Vote.objects.filter(voter__in=aside, item__batch=batch).exclude(place=None)
    items = sorted(set(votes.values_list("item", flat=True)))
    for start in range(0, len(items), _TOUCH_EVERY):
        _touch(batch)
        settle_items(project, items[start : start + _TOUCH_EVERY])
    if items:
        report.notes.append(f"On {counted(len(items), 'item')}, a vote is by someone who is set aside.")
    if examples := mark_new_items(project, Item.objects.filter(project=project, batch=batch)):
        report.notes.append(describe_marked(examples))


def _touch(batch: Import, *, done: bool = False) -> None:
    # The checksum is wiped by whoever gives this import up, so a stalled one cannot wake and go on.
    if not Import.objects.filter(pk=batch.pk, checksum=batch.checksum).update(
        touched=timezone.now(), done=done
    ):
        raise TercetError("This import stalled and was given up. Nothing was imported; try again.")


def undo_import(batch: Import) -> None:
    """Remove an import on which nobody has voted and from which nothing was released."""
    refusal = "A release of this project is being made. Try again when it is done."
    try:
        with release_lock(batch.project_id, refusal=refusal), transaction.atomic():
            Import.objects.filter(pk=batch.pk).update(done=False, touched=timezone.now())
            give_up_release(batch.project_id)
            _check_untouched(batch)
            Slot.objects.filter(project=batch.project_id, batch=batch).exclude(holder=None).delete()
    except IntegrityError:
        raise TercetError(_BUSY) from None
    _discard(batch)


def _check_untouched(batch: Import) -> None:
    items = Item.objects.filter(project=batch.project_id, batch=batch)
    refusal = f"{quote(batch.name)} cannot be undone: its items"
    # Locking every item that was served waits out the votes that are on their way.
    served = Assignment.objects.filter(member__project=batch.project_id).values("item")
    list(items.filter(pk__in=served).select_for_update(no_key=True).values_list("pk"))
    if votes := Vote.objects.filter(item__in=items).exclude(cast=None).count():
        raise TercetError(f"{refusal} have {counted(votes, 'vote')} cast here.")
    if Event.objects.filter(item__in=items).exclude(by=None).exists():
        raise TercetError(f"{refusal} have been flagged or reviewed.")
    unfinished = UnfinishedRelease.objects.filter(project=batch.project_id).values("number")
    if items.exclude(frozen_in=None).exclude(frozen_in__in=unfinished).exists():
        raise TercetError(f"{refusal} are in a release.")


def _discard(batch: Import) -> None:
    """Remove an unfinished import, in steps as short as those that wrote it."""
    if not Import.unfinished().filter(pk=batch.pk).update(checksum=""):
        return
    items = Item.objects.filter(project=batch.project_id, batch=batch).order_by("-number")
    while ids := list(items.values_list("pk", flat=True)[:900]):
        with bulk.short_step():
            Vote.objects.filter(item__in=ids).only("pk").delete()
            Item.objects.filter(pk__in=ids).only("pk").delete()
    # A name that is linked or set aside stays so, for when the corrected file is imported.
    batch.project.members.filter(role="", same_as=None, set_aside=False, votes=None).delete()
    with transaction.atomic():
        # The numbers are given back, so that a corrected file gets the ids that the faulty one had.
        project = Project.objects.select_for_update(no_key=True).get(pk=batch.project_id)
        if Import.objects.filter(pk=batch.pk).delete()[0]:
            project.last_number = Item.objects.filter(project=project).aggregate(n=Max("number", default=0))[
                "n"
            ]
            project.save(update_fields=["last_number"])

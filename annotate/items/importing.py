"""Importing a file into a project: all of it, or nothing."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from django.db import transaction

from annotate import signals
from annotate.activity import Actor, record
from annotate.items.batches import discard, open_batch, touch
from annotate.items.comparing import compare_with_project
from annotate.items.counting import settle_items
from annotate.items.examples import describe_marked, mark_new_items
from annotate.items.storing import reserve_numbers, store_items
from annotate.models import Import, Item, Project, Slot, Vote
from annotate.people.voters import ImportedVoters
from annotate.reading import Reading, ReadingOptions, Report, read_items
from tercet.base import bulk
from tercet.base.text import counted
from tercet.errors import TercetError

_TOUCH_EVERY = 1000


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
    by: Actor | None = None,
) -> Imported:
    """Add a file's items, or raise a ReadError with everything that is wrong and add none.

    Only an import that adds items is logged.
    """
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
        same_file = project.imports.filter(checksum=checksum, done=True)
        if earlier := same_file.first():
            if not dry_run:  # that import may have been stopped just before it said so
                signals.imported.send(Import, project=project)
            return Imported(reading.report, earlier)
        if dry_run:
            compare_with_project(project, reading, only_new=only_new)
            return Imported(reading.report, None)
        with bulk.loading(), _all_or_nothing(project, reading.report, checksum, by=by) as batch:
            if same_file.exists():
                raise TercetError("This file was imported a moment ago. Nothing was added.")
            left_out = compare_with_project(project, reading, only_new=only_new)
            _write(batch, reading, progress, leave_out=left_out)
            bulk.analyse(Item, Slot, Vote)
            _settle(batch, reading.report)
        signals.imported.send(Import, project=project)
        return Imported(reading.report, None)


@contextmanager
def _all_or_nothing(project: Project, report: Report, checksum: str, *, by: Actor | None) -> Iterator[Import]:
    """What is written inside becomes visible at the end, or is removed if anything goes wrong."""
    batch = open_batch(project, report, checksum)
    try:
        yield batch
        with transaction.atomic():  # so that no kill can leave an import without its entry
            touch(batch, done=True)
            record(by, f"Importing {report.name}", project=project)
    except BaseException:
        discard(batch)
        raise


def _write(
    batch: Import, reading: Reading, progress: Callable[[int, int], None], *, leave_out: set[int]
) -> None:
    project = batch.project
    first = reserve_numbers(project, reading.report.items)
    voters = ImportedVoters(project)
    numeric_ids = _ids_like_numbers(project, reading, first=first)
    batch.item_count = reading.report.items
    batch.has_ids = bool(reading.ids)
    done = 0
    for read in reading.batches():
        items = [item for item in read if item.row not in leave_out]
        if not items:
            continue
        with bulk.short_step():
            touch(batch)
            store_items(project, items, first=first + done, batch=batch, voters=voters, avoid=numeric_ids)
        done += len(items)
        batch.votes_left_out += sum(item.votes_left_out for item in items)
        progress(done, batch.item_count)
    batch.save(update_fields=["item_count", "has_ids", "votes_left_out"])


def _ids_like_numbers(project: Project, reading: Reading, *, first: int) -> set[str]:
    """An item with no id goes by its number, from `first` up, which another may have as its imported id."""
    stored_ids = Item.objects.filter(project=project).values_list("key", flat=True)
    clashing = set()
    for key in chain(reading.ids, stored_ids.iterator()):
        digits = key.lstrip("#")
        if digits.isdecimal() and int(digits) >= first:
            clashing.add(key)
    return clashing


def _settle(batch: Import, report: Report) -> None:
    """Before anyone sees the new items, hold them to the voters set aside and to the manual's examples."""
    project = batch.project
    aside = list(project.members.filter(set_aside=True))
    votes = Vote.objects.filter(voter__in=aside, item__batch=batch).exclude(place=None)
    items = sorted(set(votes.values_list("item", flat=True)))
    for start in range(0, len(items), _TOUCH_EVERY):
        touch(batch)
        settle_items(project, items[start : start + _TOUCH_EVERY])
    if items:
        report.notes.append(f"On {counted(len(items), 'item')}, a vote is by someone who is set aside.")
    examples = mark_new_items(project, Item.objects.filter(project=project, batch=batch))
    if examples:
        report.notes.append(describe_marked(examples))

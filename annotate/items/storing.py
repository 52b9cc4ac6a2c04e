"""Writing new items with their votes and open slots."""

import json
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import F

from annotate.imported import ImportedItem, spare_id
from annotate.models import Import, Item, Project, Slot, Vote
from annotate.models.items import tally_text
from annotate.models.votes import random_position
from annotate.people.voters import ImportedVoters
from annotate.tasks import Fields, Task
from tercet.base import bulk
from tercet.base.text import fold

_ITEM_COLUMNS = (
    "project_id", "batch_id", "number", "key", "source", "split", "wanted", "extra", "counted", "tally",
    "first_tally", "given_status", "given_label", "given_score", "digest", "fields", "extras", "search",
)  # fmt: skip
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def store_items(
    project: Project,
    records: Sequence[ImportedItem],
    *,
    first: int,
    batch: Import | None,
    voters: ImportedVoters,
    avoid: Collection[str] = (),
) -> None:
    """Number the records from `first`. One with no id goes by its number, marked if that is in `avoid`."""
    task, wanted = project.task, project.votes_wanted
    numbers = range(first, first + len(records))
    keys = [record.id or spare_id(number, avoid) for number, record in zip(numbers, records, strict=True)]
    batch_id = batch.pk if batch else None
    bulk.insert(
        Item,
        _ITEM_COLUMNS,
        (
            (
                project.pk, batch_id, number, key, record.source, record.split,
                wanted + record.extra_votes, record.extra_votes, len(record.votes),
                tally_text(record.tally(task)), tally_text(record.first_tally(task) or ()),
                *(record.given or ("", None)), record.score, record.digest,
                _to_json(record.fields), _to_json(record.extras) if record.extras else "{}",
                search_text(task, key, record.fields),
            )
            for number, key, record in zip(numbers, keys, records, strict=True)
        ),
    )  # fmt: skip
    stored = Item.objects.filter(project=project, number__range=(first, numbers[-1])).order_by("number")
    votes, slots = [], []
    for item_id, record in zip(stored.values_list("pk", flat=True), records, strict=True):
        # A record's extra votes are its last, so they get the last places and the highest ids.
        for place, vote in enumerate(record.votes, 1):
            votes.append((item_id, voters.id_for(vote.voter), vote.label, place, vote.by_author))
        if not record.complete(wanted):
            position = random_position()
            for place in range(len(record.votes) + 1, wanted + 1):
                slots.append((project.pk, item_id, batch_id, place, position))
    bulk.insert(Vote, ("item_id", "voter_id", "label", "place", "by_author"), votes)
    bulk.insert(Slot, ("project_id", "item_id", "batch_id", "place", "position"), slots)


def store_item(project: Project, record: ImportedItem) -> Item:
    """One item that comes from no file. Its votes name nobody."""
    number = reserve_numbers(project, 1)
    taken: set[str] = set()
    while Item.objects.filter(project=project, key=spare_id(number, taken)).exists():
        taken.add(spare_id(number, taken))
    store_items(project, [record], first=number, batch=None, voters=ImportedVoters(project), avoid=taken)
    return Item.objects.get(project=project, number=number)


def search_text(task: Task, key: str, fields: Fields) -> str:
    return fold("\n".join([key, *(fields[field.name] for field in task.fields)]))


def reserve_numbers(project: Project, count: int) -> int:
    """The first of `count` item numbers that nobody else will be given."""
    with transaction.atomic():
        Project.objects.filter(pk=project.pk).update(last_number=F("last_number") + count)
        return Project.objects.values_list("last_number", flat=True).get(pk=project.pk) - count + 1

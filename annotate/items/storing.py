"""Writing new items with their votes and open slots."""

import json
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import F

from annotate.imported import ImportedItem, ImportedVote, digest_of, spare_id
from annotate.models import Import, Item, Project, Slot, Vote
from annotate.models.items import tally_text
from annotate.models.votes import random_position
from annotate.people.voters import ImportedVoters
from annotate.tasks import Fields, Task
from tercet.base import bulk
from tercet.base.text import fold

_ITEM_COLUMNS = (
    "project_id", "batch_id", "number", "key", "source", "split",
    "wanted", "extra", "counted", "tally", "first_tally",
    "given_status", "given_label", "given_score",
    "digest", "fields", "extras", "search",
)  # fmt: skip
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def store_items(
    project: Project,
    items: Sequence[ImportedItem],
    *,
    first: int,
    batch: Import | None,
    voters: ImportedVoters,
    avoid: Collection[str] = (),
) -> None:
    """Number the items from `first`. One with no id goes by its number, marked if that is in `avoid`."""
    task = project.task
    wanted = project.votes_wanted
    numbers = range(first, first + len(items))
    keys = [item.id or spare_id(number, avoid) for number, item in zip(numbers, items, strict=True)]
    batch_id = batch.pk if batch else None
    rows = []
    for number, key, item in zip(numbers, keys, items, strict=True):
        given_status, given_label = item.given or ("", None)
        tally = tally_text(item.tally(task))
        first_tally = tally_text(item.first_tally(task) or ())
        extras = _to_json(item.extras) if item.extras else "{}"
        rows.append((
            project.pk, batch_id, number, key, item.source, item.split,
            wanted + item.extra_votes, item.extra_votes, len(item.votes), tally, first_tally,
            given_status, given_label, item.score,
            item.digest, _to_json(item.fields), extras, search_text(task, key, item.fields),
        ))  # fmt: skip
    bulk.insert(Item, _ITEM_COLUMNS, rows)
    stored = Item.objects.filter(project=project, number__range=(first, numbers[-1])).order_by("number")
    votes = []
    slots = []
    for item_id, item in zip(stored.values_list("pk", flat=True), items, strict=True):
        # An item's extra votes are its last, so they get the last places and the highest ids.
        for place, vote in enumerate(item.votes, 1):
            votes.append((item_id, voters.id_for(vote.voter), vote.label, place, vote.by_author))
        if not item.complete(wanted):
            position = random_position()
            for place in range(len(item.votes) + 1, wanted + 1):
                slots.append((project.pk, item_id, batch_id, place, position))
    bulk.insert(Vote, ("item_id", "voter_id", "label", "place", "by_author"), votes)
    bulk.insert(Slot, ("project_id", "item_id", "batch_id", "place", "position"), slots)


def store_item(project: Project, item: ImportedItem) -> Item:
    """One item that comes from no file. Its votes name nobody."""
    number = reserve_numbers(project, 1)
    taken: set[str] = set()
    while Item.objects.filter(project=project, key=spare_id(number, taken)).exists():
        taken.add(spare_id(number, taken))
    store_items(project, [item], first=number, batch=None, voters=ImportedVoters(project), avoid=taken)
    return Item.objects.get(project=project, number=number)


def typed_item(fields: Fields, *, source: str = "", votes: Sequence[ImportedVote] = ()) -> ImportedItem:
    """An item that someone typed into a form, ready for `store_item`."""
    return ImportedItem(
        row=0,
        id="",
        fields=fields,
        source=source,
        split="",
        votes=list(votes),
        given=None,
        extras={},
        digest=digest_of(fields),
    )


def search_text(task: Task, key: str, fields: Fields) -> str:
    return fold("\n".join([key, *(fields[field.name] for field in task.fields)]))


def reserve_numbers(project: Project, count: int) -> int:
    """The first of `count` item numbers that nobody else will be given."""
    with transaction.atomic():
        Project.objects.filter(pk=project.pk).update(last_number=F("last_number") + count)
        last = Project.objects.values_list("last_number", flat=True).get(pk=project.pk)
        return last - count + 1

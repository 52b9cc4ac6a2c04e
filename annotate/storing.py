"""Writing new items with their votes and open slots."""

import json
from collections.abc import Collection, Sequence

from annotate.models import Import, Item, Project, Slot, Vote
from annotate.models.items import tally_text
from annotate.models.votes import random_position
from annotate.reading import Record
from annotate.voters import ImportedVoters
from tercet import bulk
from tercet.text import fold

_ITEM_COLUMNS = (
    "project_id", "batch_id", "number", "key", "source", "split", "wanted", "counted", "tally",
    "given_status", "given_label", "digest", "fields", "extras", "search",
)  # fmt: skip
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def store_records(
    project: Project,
    records: Sequence[Record],
    *,
    first: int,
    batch: Import,
    voters: ImportedVoters,
    avoid: Collection[str] = (),
) -> None:
    """Number the records from `first`. `avoid` holds ids that items yet to come will have."""
    task, wanted = project.task, project.votes_wanted
    numbers = range(first, first + len(records))
    bulk.insert(
        Item,
        _ITEM_COLUMNS,
        (
            (
                project.pk, batch.pk, number, key, record.source, record.split, wanted, len(record.votes),
                tally_text(record.tally(task)), *(record.given or ("", None)), record.digest,
                _to_json(record.fields), _to_json(record.extras),
                fold("\n".join([key, *(record.fields[field.name] for field in task.fields)])),
            )
            for number, key, record in zip(numbers, _keys(project, records, numbers, avoid), records, strict=True)
        ),
    )  # fmt: skip
    stored = Item.objects.filter(project=project, number__range=(first, numbers[-1])).order_by("number")
    votes, slots = [], []
    for item_id, record in zip(stored.values_list("pk", flat=True), records, strict=True):
        for place, vote in enumerate(record.votes, 1):
            votes.append((item_id, voters.id_for(vote.voter), vote.label, place, vote.by_author))
        if not record.complete(wanted):
            position = random_position()
            for place in range(len(record.votes) + 1, wanted + 1):
                slots.append((project.pk, item_id, batch.pk, place, position))
    bulk.insert(Vote, ("item_id", "voter_id", "label", "place", "by_author"), votes)
    bulk.insert(Slot, ("project_id", "item_id", "batch_id", "place", "position"), slots)


def _keys(project: Project, records: Sequence[Record], numbers: range, avoid: Collection[str]) -> list[str]:
    """Each record's own id, or else its number, marked if an imported id is that very number."""
    items = Item.objects.filter(project=project)
    plain = [str(number) for number, record in zip(numbers, records, strict=True) if not record.id]
    taken = set(items.filter(key__in=plain).values_list("key", flat=True))
    return [
        record.id or (f"#{number}" if str(number) in taken or str(number) in avoid else str(number))
        for number, record in zip(numbers, records, strict=True)
    ]

"""What a reviewer saw of an item. A page sends it with each action, and the action is refused if it is stale."""

from collections.abc import Iterator

from django.db.models import Max

from annotate.items.counting import fingerprint
from annotate.models import Event, Item
from tercet.base.text import number_in, quote
from tercet.errors import Conflict


def seen_now(item: Item) -> str:
    """Stands for the item as it is: the last event of its history, its texts and its counted votes."""
    last_event = item.events.aggregate(last=Max("pk", default=0))["last"]
    return f"{last_event}-{fingerprint(item)}"


def check_seen(item: Item, seen: str) -> None:
    """Refuse to act on a locked item that has changed. A caller with no `seen` acts on the item as it is."""
    if seen and seen != seen_now(item):
        changes = " ".join(_changes(item, seen))
        raise Conflict(
            f"Nothing was done, because item {item.key} changed while you had it open. {changes} "
            "Look at it again, and then decide."
        )


def _changes(item: Item, seen: str) -> Iterator[str]:
    last_event, _, votes = seen.partition("-")
    if votes != fingerprint(item):
        yield "Its votes or its texts are different now."
    for event in item.events.filter(pk__gt=number_in(last_event)).select_related("by").order_by("pk"):
        yield _describe(event, item)


def _describe(event: Event, item: Item) -> str:
    what = event.get_kind_display()
    if event.label is not None:
        what += f" ({item.project.task.judged.labels[event.label].heading})"
    if event.by and event.kind == Event.Kind.FLAGGED:
        what += " by a voter"  # whose name Review hides
    elif event.by:
        what = f"{event.by.name} {what[0].lower()}{what[1:]}"
    return f"{what}: {quote(event.text, limit=200)}" if event.text else f"{what}."

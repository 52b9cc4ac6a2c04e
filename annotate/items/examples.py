"""Items whose answer the manual gives, whether a reviewer chose them or the lead typed the same texts."""

from contextlib import suppress

from django.db.models import QuerySet

from annotate import display
from annotate.imported import digest_of
from annotate.items.counting import settle
from annotate.models import Event, Item, Project
from tercet.base import bulk
from tercet.errors import TercetError

_SAME_TEXTS = "An example in the manual has the same texts."


def example_digests(project: Project) -> set[int]:
    """The digests of the texts whose answer volunteers can read now, or could once."""
    digests = set(Item.objects.filter(project=project, is_example=True).values_list("digest", flat=True))
    for example in project.manuals.latest("number").examples:
        with suppress(TercetError):  # an example with no marked word cannot be an item
            digests.add(digest_of(display.from_written(project.task, example["fields"])))
    return digests


def mark_examples(project: Project, *, among: QuerySet[Item] | None = None) -> int:
    """End the voting on each item that has an example's texts, and return their number."""
    items = Item.objects.filter(project=project) if among is None else among
    unmarked = items.filter(digest__in=example_digests(project), is_example=False, control=None)
    found = list(unmarked.order_by("pk").values_list("pk", flat=True))
    for pk in found:
        with bulk.short_step():
            for item in unmarked.filter(pk=pk).select_for_update(no_key=True):
                item.project = project
                item.is_example = True
                item.save(update_fields=["is_example"])
                item.events.create(kind=Event.Kind.EXAMPLE, text=_SAME_TEXTS)
                settle(item)
    return len(found)

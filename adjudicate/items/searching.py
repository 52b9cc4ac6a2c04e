"""Finding items by their verdict, source, voter, id or words."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from adjudicate.items.live import with_verdict
from adjudicate.items.replacements import with_replacements
from adjudicate.verdicts import Status
from annotate.models import Item, Project, Vote
from tercet.base.text import fold

STATUSES = (*(status.value for status in Status), "excluded")


def find_items(
    project: Project,
    *,
    q: str = "",
    status: str = "",
    label: int | None = None,
    source: str = "",
    voter: int | None = None,
    ids: Sequence[str] = (),
) -> QuerySet[Item]:
    """In import order. Every word of `q` must occur, whatever its case and accents.

    The id of an item that was corrected also finds its replacement.
    """
    items = Item.ever_in(project).filter(excluded=status == "excluded")
    statuses = {status} - {"", "excluded"}
    if statuses or label is not None:
        items = items.filter(with_verdict(project, *statuses, label=label))
    if source:
        items = items.filter(source=source)
    if voter:
        theirs = Vote.objects.filter(Q(voter=voter) | Q(voter__same_as=voter))
        items = items.filter(pk__in=theirs.values("item"))
    if ids:
        items = items.filter(key__in=with_replacements(project, ids))
    words = Q(*(Q(search__contains=word) for word in fold(q).split()))
    if q:
        as_id = q.strip()
        replacements = with_replacements(project, [as_id]) - {as_id}
        if replacements:
            words |= Q(key__in=replacements)
    return items.filter(words).order_by("number")

"""The item that replaces another whose text was corrected, and following an id from one to the other."""

import re
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from adjudicate.items.homes import fixed_split, home_of
from annotate.imported import ImportedItem, ImportedVote, digest_of
from annotate.items.counting import lock_item, settle
from annotate.items.storing import store_item
from annotate.models import Item, Project
from annotate.models.items import KNOWN_CLASS
from annotate.sameness import sameness
from annotate.tasks import Fields

_STEM = 190  # of an id's 200 characters, which leaves room for the edition


class Links(NamedTuple):
    """The ids of the items before and after this one in a chain of corrections."""

    replaces: str | None
    replaced_by: str | None


def store_replacement(item: Item, *, fields: Fields) -> Item:
    """The new item keeps the old one's source, its author's vote and any label that was imported as final."""
    author = item.votes.filter(by_author=True).first()
    home = _home_for(item, fields)
    split = fixed_split(home)
    imported = ImportedItem(
        row=0,
        id=_id_for(item),
        fields=fields,
        source=item.source,
        split=split,
        votes=[ImportedVote(author.label, "", True)] if author else [],
        given=item.given,
        extras={name: value for name, value in item.extras.items() if name != KNOWN_CLASS},
        digest=digest_of(fields),
        score=item.given_score,
    )
    stored = store_item(item.project, imported)
    new = lock_item(stored.pk)
    new.project = item.project
    if author:
        new.votes.update(voter=author.voter, cast=author.cast, manual=author.manual)
    new.split_in = home.split_in if split else None
    # A ruling was made on the old texts, so a reviewer must look at it again.
    new.lapsed_ruling = item.lapsed_ruling if item.ruling is None else item.ruling
    new.save(update_fields=["split_in", "lapsed_ruling"])
    settle(new)
    return new


def with_replacements(project: Project, ids: Iterable[str]) -> set[str]:
    """These ids, and those of the items that have replaced them."""
    found = set(ids)
    items = Item.objects.filter(project=project)
    links = dict(items.filter(key__in=found).values_list("key", "replaced_by"))
    while numbers := [number for number in links.values() if number]:
        links = dict(items.filter(number__in=numbers).values_list("key", "replaced_by"))
        found.update(links)
    return found


def links_of(items: QuerySet[Item]) -> dict[int, Links]:
    """By each item's primary key."""
    others = Item.objects.filter(project=OuterRef("project"))
    replaces = Subquery(others.filter(replaced_by=OuterRef("number")).values("key"))
    replaced_by = Subquery(others.filter(number=OuterRef("replaced_by")).values("key"))
    rows = items.values_list("pk", replaces, replaced_by)
    return {pk: Links(replaces=before, replaced_by=after) for pk, before, after in rows}


def _id_for(item: Item) -> str:
    """An imported id stays in sight: `a7` is replaced by `a7~2`, and that by `a7~3`. A number gets a new one."""
    items = Item.objects.filter(project=item.project_id)
    numbered = item.key.lstrip("#") == str(item.number)
    if numbered and not (item.batch and item.batch.has_ids):
        return ""
    is_replacement = items.filter(replaced_by=item.number).exists()
    stem = re.sub(r"~\d+$", "", item.key) if is_replacement else item.key
    editions = (f"{stem[:_STEM]}~{edition}" for edition in count(2))
    return next(key for key in editions if not items.filter(key=key).exists())


def _home_for(item: Item, fields: Fields) -> Item:
    """The item whose split the new one takes: the old one, unless the corrected premise is in a split already."""
    premise = item.project.task.fields[0].name
    if sameness(fields[premise]) == sameness(item.fields[premise]):
        return item
    return home_of(item.project, fields[premise]) or item

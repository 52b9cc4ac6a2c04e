"""Which of an item's votes count, and all that follows from them: tally, slots, review and exclusion.

Whatever can change which votes count, or whether an item is served, ends by calling `settle`. It works from
the stored facts alone, so it can be repeated, and the order of earlier actions does not matter to it.
"""

import hashlib
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import Count, Q
from django.utils import timezone

from annotate.items.conditions import Action, Condition, allows, is_in
from annotate.models import Event, Item, Project, Slot, Vote
from annotate.models.items import tally_text
from annotate.models.votes import random_position
from annotate.signals import voted
from tercet.base import bulk, sql

_STEP = 50
_STRANDED = "The manual shows its answer, so the votes that it lacks could not be blind."
_VOTES = """
    SELECT v.id, v.place, v.last_place, coalesce(m.same_as_id, m.id), coalesce(m.set_aside, false)
    FROM annotate_vote v LEFT JOIN annotate_member m ON m.id = v.voter_id
    WHERE v.item_id = %(item)s ORDER BY v.id
"""


class _Vote(NamedTuple):
    pk: int
    place: int | None
    last_place: int | None
    person: int | None  # the member behind the voter's name, or None for an anonymous vote
    set_aside: bool


def lock_item(pk: int) -> Item:
    return sql.get(Item, pk, lock=True)


def settle_items(project: Project, items: Sequence[int], *, returning: int | None = None) -> None:
    """Settle the items with these primary keys, in steps short enough for people to go on voting."""
    in_order = sorted(items)
    for start in range(0, len(in_order), _STEP):
        with bulk.short_step():
            step = Item.objects.filter(pk__in=in_order[start : start + _STEP]).order_by("pk")
            for item in step.select_for_update(no_key=True):
                item.project = project
                settle(item, returning=returning)


def settle(item: Item, *, returning: int | None = None) -> None:
    """Bring a locked item into line with its votes and conditions.

    A vote stops counting if its voter is set aside or has another counted vote here. A surplus vote takes an
    open place that nobody has reserved. That of the `returning` person takes even a reserved one.
    """
    if item.control is not None:
        return
    votes = [_Vote(*row) for row in sql.rows(_VOTES, item=item.pk)]
    slots = list(Slot.objects.select_for_update().filter(item=item))
    now = timezone.now()
    reserved = {slot.place for slot in slots if slot.holder_id and slot.expires and slot.expires > now}
    by_place = _share_places(votes, wanted=item.wanted, reserved=reserved, returning=returning)
    moved = _store_places(votes, by_place)
    recount(item)
    _follow_example(item)
    _match_slots(item, slots, filled=by_place.keys())
    if moved:
        voted.send(Vote, project=item.project, item=item)


def recount(item: Item) -> None:
    """Derive a locked item's tally from its votes, and see whether its review still holds."""
    counted = "SELECT place, label FROM annotate_vote WHERE item_id = %(item)s AND place IS NOT NULL"
    by_place = dict(sql.rows(counted, item=item.pk))
    labels = list(by_place.values())

    def tally(voted_labels: list[int]) -> str:
        counts = [voted_labels.count(label) for label in range(len(item.counts))]
        return tally_text(tuple(counts))

    if item.extra:
        usual = item.wanted - item.extra
        first = [label for place, label in by_place.items() if place <= usual]
        item.first_tally = tally(first if len(first) == usual else [])
    item.tally = tally(labels)
    item.counted = len(labels)
    sql.changed(
        """
        UPDATE annotate_item SET tally = %(tally)s, counted = %(counted)s, first_tally = %(first)s
        WHERE id = %(item)s
        """,
        tally=item.tally,
        counted=item.counted,
        first=item.first_tally,
        item=item.pk,
    )
    if item.reviewed_votes:
        _follow_review(item)


def fingerprint(item: Item) -> str:
    """Stands for an item's texts and counted votes, with their histories. Items store it, so its form is fixed."""
    counted = item.votes.filter(~Q(place=None)).annotate(changed=Count("changes")).order_by("pk")
    parts = [str(item.digest)]
    for pk, label, changed in counted.values_list("pk", "label", "changed"):
        parts.append(f"{pk}:{label}:{changed}")
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:32]


def _share_places(
    votes: list[_Vote], *, wanted: int, reserved: set[int], returning: int | None
) -> dict[int, _Vote]:
    """The vote that each filled place has."""
    by_place: dict[int, _Vote] = {}

    def may_count(vote: _Vote) -> bool:
        doubled = vote.person is not None and any(other.person == vote.person for other in by_place.values())
        return not (vote.set_aside or doubled)

    for vote in votes:
        if vote.place and may_count(vote):
            by_place[vote.place] = vote
    surplus = [vote for vote in votes if not vote.place]
    # Votes that can fill only the usual places choose first.
    for vote in sorted(surplus, key=lambda vote: vote.last_place is None):
        last = wanted if vote.last_place is None else vote.last_place
        open_places = set(range(1, last + 1)) - by_place.keys()
        choices = open_places - reserved
        if not choices and returning is not None and vote.person == returning:
            choices = open_places
        if choices and may_count(vote):
            by_place[min(choices)] = vote
    return by_place


def _store_places(votes: list[_Vote], by_place: dict[int, _Vote]) -> bool:
    """Returns whether any vote moved."""
    places = {vote.pk: place for place, vote in by_place.items()}
    moved = [vote for vote in votes if vote.place != places.get(vote.pk)]
    # Those that give up a place go first, as no two votes may hold the same one.
    for vote in sorted(moved, key=lambda vote: vote.pk in places):
        move = "UPDATE annotate_vote SET place = %(place)s WHERE id = %(vote)s"
        sql.changed(move, place=places.get(vote.pk), vote=vote.pk)
    return bool(moved)


def _match_slots(item: Item, slots: list[Slot], *, filled: Collection[int]) -> None:
    """An item that is served has one slot for each empty place, and any other item has none."""
    empty: set[int] = set()
    if allows(item, Action.SERVE):
        empty = set(range(1, item.wanted + 1)) - set(filled)
    spare = [slot.pk for slot in slots if slot.place not in empty]
    if spare:
        Slot.objects.filter(pk__in=spare).delete()
    missing = empty - {slot.place for slot in slots}
    position = random_position()
    Slot.objects.bulk_create(
        Slot(project_id=item.project_id, item=item, batch_id=item.batch_id, place=place, position=position)
        for place in sorted(missing)
    )


def _follow_example(item: Item) -> None:
    """An example that is short of votes could never be finished, so it is left out until they return."""
    stranded = is_in(item, Condition.STRANDED)
    if stranded and not item.excluded:
        item.events.create(kind=Event.Kind.EXCLUDED, text=_STRANDED)
    elif item.stranded and not stranded:
        item.events.create(kind=Event.Kind.INCLUDED, text="It has all its votes again.")
    else:
        return
    item.excluded = stranded
    item.stranded = stranded
    item.save(update_fields=["excluded", "stranded"])


def _follow_review(item: Item) -> None:
    """A review, and with it a ruling, holds only for the votes that its reviewer saw."""
    holds = fingerprint(item) == item.reviewed_votes
    if holds == item.review_holds:
        return
    item.review_holds = holds
    if holds and item.lapsed_ruling is not None:
        item.ruling = item.lapsed_ruling
        item.lapsed_ruling = None
        item.events.create(kind=Event.Kind.RESTORED, label=item.ruling, text="The votes are as they were.")
    elif not holds and item.ruling is not None:
        item.lapsed_ruling = item.ruling
        item.ruling = None
        item.events.create(kind=Event.Kind.LAPSED, label=item.lapsed_ruling, text="The votes have changed.")
    item.save(update_fields=["review_holds", "ruling", "lapsed_ruling"])

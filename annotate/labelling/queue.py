"""Which items a person labels next."""

import random
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.labelling.voting import OWN_VOTES, check_may_vote, count_surplus
from annotate.models import Assignment, Item, Member, Slot
from annotate.models.people import new_secret
from annotate.people.members import lock_member
from annotate.tasks import Fields
from annotate.training.admission import barrier
from tercet.base import sql
from tercet.errors import Forbidden

MAX_HELD = 5

_SLOTS = """
    FROM annotate_slot s WHERE s.project_id = %(project)s
    AND NOT EXISTS (SELECT 1 FROM annotate_import i WHERE i.id = s.batch_id AND NOT i.done)
"""
_UNVOTED = f"{_SLOTS} AND NOT EXISTS ({OWN_VOTES} AND v.item_id = s.item_id)"
_FREE = f"""
    {_UNVOTED} AND (s.holder_id IS NULL OR s.expires <= %(now)s)
    AND NOT EXISTS (SELECT 1 FROM annotate_slot h WHERE h.holder_id = %(member)s AND h.item_id = s.item_id)
"""
_SKIPPED_AT = (
    "(SELECT a.skipped FROM annotate_assignment a WHERE a.item_id = s.item_id AND a.member_id = %(member)s)"
)
_FRESH = f"{_FREE} AND {_SKIPPED_AT} IS NULL AND s.position > %(after)s ORDER BY s.position"
_SKIPPED = f"{_FREE} AND {_SKIPPED_AT} IS NOT NULL ORDER BY {_SKIPPED_AT}"
# The slots that this person may yet fill, with a new vote or with a surplus one.
_AWAITED = f"""
    {_SLOTS} AND NOT EXISTS (
        {OWN_VOTES} AND v.item_id = s.item_id AND (v.place IS NOT NULL OR v.last_place < s.place)
    )
"""
_HELD = """
    SELECT i.id, i.fields, a.token, a.skipped, a.id AS turn FROM annotate_slot s
    JOIN annotate_assignment a ON a.item_id = s.item_id AND a.member_id = s.holder_id
    JOIN annotate_item i ON i.id = s.item_id
    WHERE s.holder_id = %(member)s
"""
_HELD_CONTROLS = """
    SELECT i.id, i.fields, a.token, a.skipped, a.id AS turn FROM annotate_exercise e
    JOIN annotate_assignment a ON a.item_id = e.item_id AND a.member_id = %(member)s
    JOIN annotate_item i ON i.id = e.item_id
    WHERE e.project_id = %(project)s AND a.skipped IS NULL
    AND NOT EXISTS (SELECT 1 FROM annotate_vote v WHERE v.voter_id = %(member)s AND v.item_id = e.item_id)
"""


class Served(NamedTuple):
    """All that an annotator may know of an item."""

    token: str
    fields: Fields
    skipped: bool


class Turn(NamedTuple):
    state: Literal["open", "waiting", "done"]
    assignments: list[Served]


def next_assignments(member: Member, *, count: int = 1) -> Turn:
    """What the member holds, topped up to `count`. Asking again renews their reservations."""
    count = min(count, MAX_HELD)
    with transaction.atomic():
        member = lock_member(member)
        check_may_vote(member)
        if barrier(member):
            raise Forbidden(_("There is a step to take before you label. Reload this page."))
        expires = timezone.now() + timedelta(seconds=settings.RESERVATION_SECONDS)
        renewal = "UPDATE annotate_slot SET expires = %(expires)s WHERE holder_id = %(member)s"
        held = sql.changed(renewal, expires=expires, member=member.pk)
        held += len(_held_controls(member))
        held += _reserve_fresh(member, count - held, expires)
        # Skipped items return one at a time, as someone else may be gladder of the rest.
        if held or _reserve(member, _SKIPPED, expires):
            return Turn("open", _served(member, count))
    count_surplus(member)
    awaited = sql.rows(f"SELECT 1 {_AWAITED} LIMIT 1", **_whose(member))
    return Turn("waiting" if awaited else "done", [])


@transaction.atomic
def skip(assignment: Assignment) -> None:
    """Hand the item back. It returns to this person once they have nothing else."""
    member = lock_member(assignment.member)
    check_may_vote(member)
    Slot.objects.filter(holder=member, item=assignment.item_id).update(holder=None, expires=None)
    Assignment.objects.filter(pk=assignment.pk).update(skipped=timezone.now())


def items_left(member: Member, *, at_most: int) -> int | None:
    """How many items still want this person's vote, or None if they are too many to count quickly."""
    items = sql.rows(f"SELECT s.item_id {_UNVOTED} LIMIT %(limit)s", limit=at_most + 1, **_whose(member))
    return len(set(items)) if len(items) <= at_most else None


def _whose(member: Member) -> dict[str, int]:
    return {"member": member.pk, "project": member.project_id}


def _held_controls(member: Member) -> list[Item]:
    if not member.project.control_rate:
        return []
    return sql.objects(Item, _HELD_CONTROLS, **_whose(member))


def _served(member: Member, count: int) -> list[Served]:
    """What the member holds, in the order in which they got it, with what they once skipped last."""
    # Each has its assignment's `token`, `skipped` and `turn` from the query.
    items: list[Any] = sql.objects(Item, _HELD, member=member.pk)
    items += _held_controls(member)
    items.sort(key=lambda item: (bool(item.skipped), item.turn))
    return [Served(item.token, item.fields, bool(item.skipped)) for item in items[:count]]


def _reserve_fresh(member: Member, count: int, expires: datetime) -> int:
    """Reserve up to `count` items that the member has not skipped, and return their number."""
    reserved = 0
    cursor = member.cursor
    while reserved < count:
        control_is_due = random.random() * 100 < member.project.control_rate
        if control_is_due and _assign_control(member):
            reserved += 1
            continue
        position = _reserve(member, _FRESH, expires, after=cursor)
        if not position and cursor:
            # Behind the cursor lie expired reservations, others' skips and newly imported items.
            position = _reserve(member, _FRESH, expires)
        if not position:
            break
        reserved += 1
        cursor = position
    if cursor != member.cursor:
        sql.changed('UPDATE annotate_member SET "cursor" = %(at)s WHERE id = %(pk)s', at=cursor, pk=member.pk)
    return reserved


def _assign_control(member: Member) -> bool:
    """Only while there is real work, as controls that trickled in after it would stand out."""
    if not sql.rows(f"SELECT 1 {_FRESH} LIMIT 1", after=0, now=timezone.now(), **_whose(member)):
        return False
    unseen = member.project.exercises.exclude(item=None).exclude(item__assignments__member=member)
    item = unseen.order_by("?").values_list("item", flat=True).first()
    if not item:
        return False
    Assignment.objects.create(item_id=item, member=member)
    return True


def _reserve(member: Member, candidates: str, expires: datetime, *, after: int = 0) -> int:
    """Reserve the first candidate and return its position, or 0 if there is none."""
    # One slot at a time: locking spare ones would make others pass over them. The member's lock keeps
    # their own votes from arriving meanwhile, so "has not voted" still holds when this commits.
    first = f"SELECT s.id, s.item_id, s.position {candidates} LIMIT 1 {sql.locking(skip_locked=True)}"
    for slot, item, position in sql.rows(first, after=after, now=timezone.now(), **_whose(member)):
        hold = "UPDATE annotate_slot SET holder_id = %(member)s, expires = %(expires)s WHERE id = %(slot)s"
        sql.changed(hold, member=member.pk, expires=expires, slot=slot)
        assign = """
            INSERT INTO annotate_assignment (token, item_id, member_id) VALUES (%(token)s, %(item)s, %(member)s)
            ON CONFLICT (item_id, member_id) DO NOTHING
        """
        sql.changed(assign, token=new_secret(), item=item, member=member.pk)
        return int(position)
    return 0

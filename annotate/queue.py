"""Which items a person labels next."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotate.members import identities, lock_member
from annotate.models import Assignment, Import, Member, Slot, Vote
from annotate.voting import check_may_vote, count_surplus

MAX_HELD = 5


class Turn(NamedTuple):
    state: Literal["open", "waiting", "done"]
    assignments: list[Assignment]


def next_assignments(member: Member, *, count: int = 1) -> Turn:
    """What the member holds, topped up to `count`. Asking again renews their reservations."""
    count = min(count, MAX_HELD)
    with transaction.atomic():
        member = lock_member(member)
        check_may_vote(member)
        expires = timezone.now() + timedelta(seconds=settings.RESERVATION_SECONDS)
        held = Slot.objects.filter(holder=member).update(expires=expires)
        if held < count:
            held += _reserve_fresh(member, count - held, expires)
        # One at a time, as someone else may be gladder of the rest.
        if held or _reserve(member, _skipped(member), 1, expires):
            return Turn("open", _held(member)[:count])
    count_surplus(member)
    return Turn("waiting" if _slots_for(member, counted_only=True).exists() else "done", [])


@transaction.atomic
def skip(assignment: Assignment) -> None:
    """Hand the item back. It returns to this person once they have nothing else."""
    member = lock_member(assignment.member)
    check_may_vote(member)
    Slot.objects.filter(holder=member, item=assignment.item_id).update(holder=None, expires=None)
    Assignment.objects.filter(pk=assignment.pk).update(skipped=timezone.now())


def items_left(member: Member, *, at_most: int) -> int | None:
    """How many items still want this person's vote, or None if they are too many to count quickly."""
    items = list(_slots_for(member).values_list("item", flat=True)[: at_most + 1])
    return len(set(items)) if len(items) <= at_most else None


def _slots_for(member: Member, *, counted_only: bool = False) -> QuerySet[Slot]:
    """Slots, reserved or not, of items on which the member has no vote."""
    voted = Vote.objects.filter(item=OuterRef("item"), voter__in=identities(member))
    if counted_only:
        voted = voted.exclude(place=None)
    return Slot.objects.filter(~Exists(voted), project=member.project_id).exclude(
        batch__in=Import.unfinished()
    )


def _free_for(member: Member) -> QuerySet[Slot]:
    held = Slot.objects.filter(item=OuterRef("item"), holder=member)
    return _slots_for(member).filter(Slot.free(), ~Exists(held))


def _skips(member: Member) -> QuerySet[Assignment]:
    return Assignment.objects.filter(item=OuterRef("item"), member=member).exclude(skipped=None)


def _skipped(member: Member) -> QuerySet[Slot]:
    skips = _skips(member)
    return _free_for(member).filter(Exists(skips)).order_by(Subquery(skips.values("skipped")[:1]))


def _reserve_fresh(member: Member, count: int, expires: datetime) -> int:
    fresh = _free_for(member).filter(~Exists(_skips(member))).order_by("position")
    slots = _reserve(member, fresh.filter(position__gt=member.cursor), count, expires)
    if len(slots) < count and member.cursor:
        # Behind the cursor lie expired reservations, others' skips and newly imported items.
        slots += _reserve(member, fresh, count - len(slots), expires)
    if slots:
        Member.objects.filter(pk=member.pk).update(cursor=slots[-1].position)
    return len(slots)


def _reserve(member: Member, candidates: QuerySet[Slot], count: int, expires: datetime) -> list[Slot]:
    # One slot at a time: locking spare ones would make others pass over them. The member's lock keeps
    # their own votes from arriving meanwhile, so "has not voted" still holds when this commits.
    slots: list[Slot] = []
    while len(slots) < count and (slot := candidates.select_for_update(skip_locked=True).first()):
        Slot.objects.filter(pk=slot.pk).update(holder=member, expires=expires)
        slots.append(slot)
    assignments = [Assignment(item_id=slot.item_id, member=member) for slot in slots]
    Assignment.objects.bulk_create(assignments, ignore_conflicts=True)
    return slots


def _held(member: Member) -> list[Assignment]:
    held = Slot.objects.filter(holder=member).values("item")
    return list(
        Assignment.objects.filter(member=member, item__in=held)
        .select_related("item")
        .only("token", "skipped", "item__fields")
        .order_by(F("skipped").asc(nulls_first=True), "pk")
    )

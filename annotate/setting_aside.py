"""Taking one person's votes out of the count, and putting them back."""

from django.db import transaction
from django.db.models import Q

from annotate.members import lock_member, release_reservations
from annotate.models import Member, Slot, Vote
from annotate.voting import lock_item, recount, uncount
from tercet import bulk

_STEP = 50


def set_aside(member: Member, *, aside: bool) -> int:
    """Their slots reopen, and they cast no more votes. Put back, a vote counts again unless its slot has
    been filled meanwhile. Safe to repeat if interrupted. Returns the number of votes that changed.
    """
    names = Member.objects.filter(Q(pk=member.pk) | Q(same_as=member))
    with transaction.atomic():
        lock_member(member)
        names.update(set_aside=aside)
        release_reservations(member)
    votes = list(
        Vote.objects.filter(voter__in=names, item__control=None, place__isnull=not aside).order_by(
            "item", "pk"
        )
    )
    changed = 0
    for done in range(0, len(votes), _STEP):
        with bulk.short_step():
            lock_member(member)
            changed += sum(
                uncount(vote) if aside else _count_again(vote, member) for vote in votes[done : done + _STEP]
            )
    return changed


def _count_again(vote: Vote, member: Member) -> bool:
    item = lock_item(vote.item_id)
    counted = item.votes.exclude(place=None)
    if counted.filter(Q(voter=member) | Q(voter__same_as=member)).exists():
        return False  # one of their other names has a vote here
    if not (places := set(range(1, item.wanted + 1)) - set(counted.values_list("place", flat=True))):
        return False
    # A slot that nobody has reserved, if there is one. An excluded item has places but no slots.
    slots = list(Slot.objects.select_for_update().filter(item=item).order_by("place"))
    place = min(slots, key=lambda slot: bool(slot.holder_id)).place if slots else min(places)
    Slot.objects.filter(item=item, place=place).delete()
    Vote.objects.filter(pk=vote.pk).update(place=place)
    recount(item)
    return True

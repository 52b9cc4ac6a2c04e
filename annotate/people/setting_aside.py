"""Taking one person's votes out of the count, and putting them back.

The choice is stored at once, and the person's items then follow it in short steps. Each step reads the choice
anew, so the last one wins, in whichever order the steps of earlier ones are run.
"""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotate.activity import record
from annotate.items.counting import settle_items
from annotate.models import Member, Project, Vote
from annotate.people.members import lock_member, release_reservations


class Recount(NamedTuple):
    """How a person's votes stand."""

    aside: bool
    votes: int
    counted: int
    stranded: int  # their items that are examples, and are left out for want of votes


def set_aside(member: Member, *, aside: bool) -> Recount:
    """Their slots reopen, and they cast no more votes. Put back, a vote counts again unless its slot has
    been filled meanwhile.
    """
    choose(member, aside=aside)
    return recount_person(member)


@transaction.atomic
def choose(member: Member, *, aside: bool, by: Member | None = None) -> None:
    """Store the choice. `recount_person` carries it out."""
    lock_member(member)
    Member.objects.filter(Q(pk=member.pk) | Q(same_as=member)).update(set_aside=aside)
    Member.objects.filter(pk=member.pk).update(recount_asked=timezone.now())
    release_reservations(member)
    record(by, "Set votes aside" if aside else "Put votes back", about=member)


def recount_person(member: Member) -> Recount:
    """Bring the person's items into line with the latest choice. Safe to repeat if interrupted."""
    person = Member.objects.filter(pk=member.pk)
    votes = votes_of(member)
    while asked := person.get().recount_asked:
        items = set(votes.values_list("item", flat=True))
        settle_items(member.project, list(items), returning=member.pk)
        person.filter(recount_asked=asked).update(recount_asked=None)  # unless they chose again meanwhile
    return Recount(
        aside=person.get().set_aside,
        votes=votes.count(),
        counted=votes.exclude(place=None).count(),
        stranded=votes.filter(item__stranded=True).count(),
    )


def finish_recounts(project: Project) -> None:
    """Carry out the choices that still wait for a worker, so that nothing is published halfway through one."""
    for member in project.members.exclude(recount_asked=None):
        recount_person(member)


def votes_of(member: Member) -> QuerySet[Vote]:
    """Their votes on real items, under any of their names."""
    names = Member.objects.filter(Q(pk=member.pk) | Q(same_as=member))
    return Vote.objects.filter(voter__in=names, item__control=None)

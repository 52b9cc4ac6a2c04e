"""Whether the people in a project are enough to finish it."""

from typing import NamedTuple

from django.db.models import Count, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from annotate.models import Item, Member, Project, Role, Vote


class Shortfall(NamedTuple):
    items: int  # that the present members cannot finish
    people: int  # more that are needed to finish them all


def eligible_voters(item: Item, *, at_most: int) -> int:
    """How many present members could still be served the item."""
    voted: set[int] = set()
    for voter, linked_member in item.votes.values_list("voter", "voter__same_as"):
        voted.update(pk for pk in (voter, linked_member) if pk)
    return Member.voting_in(item.project).exclude(pk__in=voted)[:at_most].count()


def leads_have_voted(project: Project) -> bool:
    """Whether any vote may have been cast by someone who could see the others."""
    sighted = project.members.filter(role__in=[Role.LEAD, Role.REVIEWER])
    return project.leads_vote or Vote.objects.filter(voter__in=sighted).exclude(place=None).exists()


def shortfall(project: Project) -> Shortfall:
    present = list(Member.voting_in(project).values_list("pk", flat=True))
    voters = [*present, *project.members.filter(same_as__in=present).values_list("pk", flat=True)]
    # A present member who has voted on an item is one person fewer for its open slots.
    spent = Vote.objects.filter(item=OuterRef("pk"), voter__in=voters).exclude(place=None, last_place=None)
    spent_count = Subquery(spent.values("item").annotate(votes=Count("*")).values("votes"))
    people_lacking = F("wanted") - F("counted") + Coalesce(spent_count, 0) - len(present)
    items_by_lack = (
        Item.of(project)
        .filter(given_status="", counted__lt=F("wanted"))
        .filter(Q(wanted__gt=len(present)) | Q(extra__gt=0))
        .values_list(people_lacking)
        .annotate(items=Count("*"))
    )
    stuck = {lack: items for lack, items in items_by_lack if lack > 0}
    return Shortfall(sum(stuck.values()), max(stuck, default=0))

"""Casting and changing votes."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.items.conditions import Action, check, refusal_to_change
from annotate.items.counting import lock_item, recount, settle_items
from annotate.models import Assignment, Event, Item, Member, Slot, Vote
from annotate.people.members import lock_member
from annotate.people.setting_aside import votes_of
from annotate.signals import voted
from annotate.tasks import Task
from tercet.base import sql
from tercet.base.text import quote, suggest
from tercet.errors import Conflict, Forbidden, TercetError

# A member's votes, and those of the imported names linked to them.
OWN_VOTES = """
    SELECT 1 FROM annotate_vote v CROSS JOIN annotate_member m
    WHERE m.id = v.voter_id AND (m.id = %(member)s OR m.same_as_id = %(member)s)
"""
_STILL_ASSIGNED = """
    SELECT 1 FROM annotate_assignment WHERE id = %(assignment)s
    AND NOT EXISTS (SELECT 1 FROM annotate_import WHERE id = %(batch)s AND NOT done)
"""


def check_may_vote(member: Member) -> None:
    if not member.active:
        raise Forbidden(_("You are no longer a member of this project."))
    if member.set_aside:
        raise Forbidden(_("Your labelling is paused"))
    if not (member.may_vote or member.sees_votes):
        raise Forbidden(_("You have not passed the qualification."))
    if not member.may_vote:
        raise Forbidden(
            "Leads and reviewers see the votes, so they cast none unless the project's settings allow it."
        )


def label_index(task: Task, label_name: str) -> int:
    label = task.find_label(label_name)
    if label is None:
        advice = suggest(label_name, task.label_names)
        raise TercetError(f"{quote(label_name)} is not a label of this project. {advice}")
    return label


@transaction.atomic
def cast_vote(
    assignment: Assignment, *, label: str, revision: int | None = None, seconds: float | None = None
) -> Vote:
    """Store or change a vote. Safe to repeat: a revision not above the stored one changes nothing.

    `label` is a label's name, as the API is sent it.
    """
    member = lock_member(assignment.member)
    check_may_vote(member)
    chosen = label_index(member.project.task, label)
    item = lock_item(assignment.item_id)
    if not sql.rows(_STILL_ASSIGNED, assignment=assignment.pk, batch=item.batch_id):
        raise Conflict(_("That pair was withdrawn or edited a moment ago, so your answer was not kept."))
    earlier = "SELECT * FROM annotate_vote WHERE voter_id = %(member)s AND item_id = %(item)s"
    stored = sql.objects(Vote, earlier, member=member.pk, item=item.pk)
    if stored:
        _change(stored[0], item, member, label=chosen, revision=revision)
        return stored[0]
    check(item, Action.VOTE)
    vote = Vote.objects.create(
        item=item,
        voter=member,
        label=chosen,
        place=_fill_slot(item, member),
        revision=revision or 1,
        seconds=seconds,
        manual=member.manual_read,
        cast=timezone.now(),
    )
    recount(item)
    voted.send(Vote, project=member.project, item=item)
    return vote


@transaction.atomic
def flag(assignment: Assignment, *, comment: str) -> None:
    """Put the item before the reviewers. The same comment again adds nothing."""
    check_may_vote(assignment.member)
    item = lock_item(assignment.item_id)
    item.events.get_or_create(kind=Event.Kind.FLAGGED, by=assignment.member, text=comment)
    Item.objects.filter(pk=item.pk).update(flagged=True)


def count_surplus(member: Member) -> None:
    """Let late votes count where whoever took their place never voted. Nobody else may be left to."""
    within_reach = Slot.objects.filter(
        Slot.free(),
        item=OuterRef("item"),
        place__lte=Coalesce(OuterRef("last_place"), OuterRef("item__wanted")),
    )
    surplus = votes_of(member).filter(Exists(within_reach), place=None)
    settle_items(member.project, list(surplus.values_list("item", flat=True)))


def _change(vote: Vote, item: Item, member: Member, *, label: int, revision: int | None) -> None:
    differs = label != vote.label
    if revision is None:
        revision = vote.revision + 1 if differs else vote.revision
    if revision <= vote.revision:
        return
    if differs:
        if reason := refusal_to_change(vote, item):
            raise Conflict(reason)
        vote.changes.create(label=vote.label, revision=vote.revision)
        vote.label = label
        vote.manual = member.manual_read
    vote.revision = revision
    vote.save(update_fields=["label", "revision", "manual"])
    recount(item)
    voted.send(Vote, project=member.project, item=item)


def _fill_slot(item: Item, member: Member) -> int | None:
    """Use up the member's own slot, or else a free one, and return its place."""
    own = "DELETE FROM annotate_slot WHERE holder_id = %(member)s AND item_id = %(item)s RETURNING place"
    for (place,) in sql.rows(own, member=member.pk, item=item.pk):
        return int(place)
    counted = f"{OWN_VOTES} AND v.item_id = %(item)s AND v.place IS NOT NULL"
    if sql.rows(counted, member=member.pk, item=item.pk):
        return None  # they voted on it under an imported name
    slot = Slot.objects.select_for_update().filter(Slot.free(), item=item).order_by("place").first()
    if not slot:
        return None
    slot.delete()
    return slot.place

"""Casting and changing votes, and keeping each item's tally true."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.members import lock_member
from annotate.models import Assignment, Event, Item, Member, Slot, Vote
from annotate.models.items import tally_text
from annotate.models.votes import random_position
from annotate.signals import voted
from annotate.tasks import Task
from tercet import sql
from tercet.errors import Conflict, Forbidden, TercetError
from tercet.text import quote, suggest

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


def label_place(task: Task, label: str) -> int:
    place = task.find_label(label)
    if place is None:
        raise TercetError(
            f"{quote(label)} is not a label of this project. {suggest(label, task.label_names)}"
        )
    return place


@transaction.atomic
def cast_vote(
    assignment: Assignment, *, label: str, revision: int | None = None, seconds: float | None = None
) -> Vote:
    """Store or change a vote. Safe to repeat: a revision not above the stored one changes nothing."""
    member = lock_member(assignment.member)
    check_may_vote(member)
    choice = label_place(member.project.task, label)
    item = lock_item(assignment.item_id)
    if not sql.rows(_STILL_ASSIGNED, assignment=assignment.pk, batch=item.batch_id):
        raise Conflict(_("That pair was withdrawn or edited a moment ago, so your answer was not kept."))
    earlier = "SELECT * FROM annotate_vote WHERE voter_id = %(member)s AND item_id = %(item)s"
    for vote in sql.objects(Vote, earlier, member=member.pk, item=item.pk):
        _change(vote, item, member, choice=choice, revision=revision)
        return vote
    vote = Vote.objects.create(
        item=item,
        voter=member,
        label=choice,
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


def is_frozen(vote: Vote, item: Item) -> bool:
    """No release holds a control, which would then stand out. So it goes as the real vote beside it does."""
    if item.control is None:
        return bool(item.frozen_in)
    real = Vote.objects.filter(voter=vote.voter_id, by_author=False, item__control=None).order_by("pk")
    releases = real.values_list("pk", "item__frozen_in")
    beside = releases.filter(pk__lt=vote.pk).last() or releases.first()
    return bool(beside and beside[1])


def count_surplus(member: Member) -> None:
    """Let late votes count where whoever took their place never voted. Nobody else may be left to."""
    free = Slot.objects.filter(Slot.free(), item=OuterRef("item"))
    for vote in Vote.objects.filter(Exists(free), voter=member, place=None):
        with transaction.atomic():
            if lock_member(member).set_aside:
                return
            item = lock_item(vote.item_id)
            if place := _fill_slot(item, member):
                Vote.objects.filter(pk=vote.pk).update(place=place)
                recount(item)
                voted.send(Vote, project=member.project, item=item)


def uncount(vote: Vote) -> bool:
    """Keep a vote but stop counting it, and reopen its slot. Call inside a transaction."""
    item = lock_item(vote.item_id)
    if was_counted := bool(Vote.objects.filter(pk=vote.pk).exclude(place=None).update(place=None)):
        recount(item)
        open_slots(item)
    return was_counted


def open_slots(item: Item) -> None:
    """Give a locked item a slot for each place that has neither a vote nor a slot."""
    if not (item.excluded or item.given or item.is_example):
        taken = {*item.votes.values_list("place", flat=True), *item.slots.values_list("place", flat=True)}
        position, places = random_position(), sorted(set(range(1, item.wanted + 1)) - taken)
        Slot.objects.bulk_create(
            Slot(project_id=item.project_id, item=item, place=p, position=position) for p in places
        )


def lock_item(pk: int) -> Item:
    return sql.get(Item, pk, lock=True)


def recount(item: Item) -> None:
    """Derive a locked item's tally from its votes."""
    counted = "SELECT label FROM annotate_vote WHERE item_id = %(item)s AND place IS NOT NULL ORDER BY id"
    labels = [label for (label,) in sql.rows(counted, item=item.pk)]

    def tally(votes: list[int]) -> str:
        return tally_text(tuple(votes.count(label) for label in range(len(item.counts))))

    usual = item.wanted - item.extra
    first = tally(labels[:usual] if len(labels) >= usual else []) if item.extra else ""
    item.tally, item.counted = tally(labels), len(labels)
    sql.changed(
        """
        UPDATE annotate_item SET tally = %(tally)s, counted = %(counted)s, first_tally = %(first)s
        WHERE id = %(item)s
        """,
        tally=item.tally,
        counted=item.counted,
        first=first,
        item=item.pk,
    )


def _change(vote: Vote, item: Item, member: Member, *, choice: int, revision: int | None) -> None:
    if revision is None:
        revision = vote.revision + (choice != vote.label)
    if revision <= vote.revision:
        return
    if choice != vote.label:
        if is_frozen(vote, item):
            raise Conflict(_("It is in a release and can no longer be changed."))
        vote.changes.create(label=vote.label, revision=vote.revision)
        vote.label, vote.manual = choice, member.manual_read
    vote.revision = revision
    vote.save(update_fields=["label", "revision", "manual"])
    recount(item)
    voted.send(Vote, project=member.project, item=item)


def _fill_slot(item: Item, member: Member) -> int | None:
    """Use up the member's own slot, or else a free one, and return its place."""
    own = "DELETE FROM annotate_slot WHERE holder_id = %(member)s AND item_id = %(item)s RETURNING place"
    for (place,) in sql.rows(own, member=member.pk, item=item.pk):
        return int(place)
    if sql.rows(
        f"{OWN_VOTES} AND v.item_id = %(item)s AND v.place IS NOT NULL", member=member.pk, item=item.pk
    ):
        return None  # they voted on it under an imported name
    slot = Slot.objects.select_for_update().filter(Slot.free(), item=item).order_by("place").first()
    if slot:
        slot.delete()
    return slot.place if slot else None

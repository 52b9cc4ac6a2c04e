"""What a reviewer can do with an item. None of it rewrites a vote, and all of it goes into the item's history."""

from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet

from adjudicate.live import item_verdict, with_verdict
from adjudicate.verdicts import Status
from annotate import display
from annotate.manual import current_manual, save_manual
from annotate.models import Event, Item, Member, Project, Slot
from annotate.reading import ImportedVote, Record
from annotate.reading.records import digest_of
from annotate.staffing import eligible_voters
from annotate.storing import store_record
from annotate.voting import lock_item, open_slots, recount, uncount
from tercet.errors import TercetError
from tercet.text import counted

EXTRA_VOTES = 2
KINDS = ("undecided", "majority", "flagged")


def review_queue(project: Project, kind: str = "") -> QuerySet[Item]:
    """Items of one of the KINDS, or of all, that nobody has dealt with."""
    items = Item.of(project)
    if kind == "flagged":
        return items.filter(flagged=True)
    statuses = [kind] if kind else [Status.UNDECIDED, Status.MAJORITY]
    disputed = with_verdict(project, *statuses) & Q(given_status="") & ~Q(reviewed=F("tally"))
    return items.filter(disputed if kind else disputed | Q(flagged=True))


@transaction.atomic
def rule(item: Item, *, label: int, reason: str, by: Member) -> None:
    if not reason.strip():
        raise TercetError("A ruling needs a reason.")
    if item_verdict(_locked(item)).status is Status.PENDING:
        raise TercetError("This item still waits for votes, and a ruling sits beside a verdict.")
    _note(item, Event.Kind.RULING, by, reason, label=label, ruling=label)


@transaction.atomic
def accept(item: Item, *, reason: str = "", by: Member) -> None:
    """Leave the verdict as it is, withdrawing any ruling."""
    _locked(item)
    _note(item, Event.Kind.ACCEPTED, by, reason, ruling=None)


@transaction.atomic
def ask_for_more(item: Item, *, reason: str = "", by: Member | None) -> None:
    """Raise the item's wanted number, once. The same rule then decides over all its votes, so a ruling goes."""
    item = _locked(item)
    if item.given or item.extra or item.counted < item.wanted:
        cause = (
            "was imported with its verdict"
            if item.given
            else "has had its extra votes"
            if item.extra
            else "is pending"
        )
        raise TercetError(f"This item {cause}, so no more votes can be asked for.")
    if item.is_example:
        raise TercetError("This item was made an example in the manual, so further votes would not be blind.")
    if (eligible := eligible_voters(item)) < EXTRA_VOTES:
        raise TercetError(
            f"{EXTRA_VOTES} more votes need {EXTRA_VOTES} members who have not voted on this item, and there "
            f"{'is' if eligible == 1 else 'are'} {counted(eligible, 'such member')}. Invite more people first."
        )
    item.wanted, item.extra = item.wanted + EXTRA_VOTES, EXTRA_VOTES
    _note(item, Event.Kind.MORE_VOTES, by, reason, wanted=item.wanted, extra=item.extra, ruling=None)
    recount(item)
    open_slots(item)


def top_up(item: Item) -> bool:
    """Ask for more votes if the item is undecided and they can be had."""
    if item.extra or item_verdict(item).status is not Status.UNDECIDED:
        return False
    try:
        ask_for_more(item, by=None)
    except TercetError:
        return False  # it stays in the review queue
    return True


def set_automatic(project: Project, *, automatic: bool) -> int:
    """Switching it on also tops up the items that are undecided now; returns their number."""
    project.tops_up = automatic
    project.save(update_fields=["tops_up"])
    return sum(map(top_up, list(review_queue(project, "undecided").filter(extra=0)))) if automatic else 0


@transaction.atomic
def exclude(item: Item, *, reason: str = "", by: Member, kind: str = Event.Kind.EXCLUDED) -> None:
    """Take the item out of the queue, the figures and later exports. Its votes are kept."""
    _locked(item)
    Slot.objects.filter(item=item).delete()
    _note(item, kind, by, reason, excluded=True)


@transaction.atomic
def include(item: Item, *, by: Member) -> None:
    item = lock_item(item.pk)
    if item.excluded:
        if item.events.exclude(kind=Event.Kind.FLAGGED).latest("pk").kind == Event.Kind.CORRECTED:
            raise TercetError("Another item has replaced this one. Correct that one instead.")
        item.excluded = False
        _note(item, Event.Kind.INCLUDED, by, "", excluded=False, reviewed="")
        open_slots(item)


@transaction.atomic
def correct(item: Item, *, fields: dict[str, Any], reason: str = "", by: Member) -> Item:
    """Replace the item with a new one, which keeps the author's vote and wants the others again."""
    project, item = by.project, _locked(item)
    if fields == item.fields:
        raise TercetError("The texts are unchanged.")
    if item.is_example:
        raise TercetError(
            "This item is an example in the manual, so votes on a corrected one would not be blind."
        )
    if twin := Item.of(project).filter(digest=digest_of(fields)).first():
        raise TercetError(f"Item {twin.key} has these very texts. Exclude this one instead.")
    author = item.votes.filter(by_author=True).first()
    votes = [ImportedVote(author.label, "", True)] if author else []
    record = Record(0, "", fields, item.source, item.split, votes, None, item.extras, digest_of(fields))
    new = store_record(project, record)
    if author:
        new.votes.update(voter=author.voter)
        if not author.place:
            uncount(new.votes.get())
    exclude(item, reason=f"Replaced by item {new.key}. {reason}".strip(), by=by, kind=Event.Kind.CORRECTED)
    new.events.create(kind=Event.Kind.CORRECTED, by=by, text=f"Replaces item {item.key}. {reason}".strip())
    return new


@transaction.atomic
def make_example(item: Item, *, label: int, reason: str, by: Member) -> None:
    project, item = by.project, _locked(item)
    if item_verdict(item).status is Status.PENDING:
        raise TercetError("This item still waits for votes, which an example in the manual would give away.")
    if not reason.strip():
        raise TercetError("An example needs a reason.")
    if item.is_example:
        raise TercetError("This item is an example already. Change it where you edit the manual.")
    Item.objects.filter(pk=item.pk).update(is_example=True)
    manual = current_manual(project)
    fields = display.as_written(project.task, item.fields)
    example = {"fields": fields, "label": project.task.label_names[label], "reason": reason}
    save_manual(project, text=manual.text, examples=[*manual.examples, example], based_on=manual.number)
    item.events.create(
        kind=Event.Kind.EXAMPLE, by=by, text=f"As {project.task.labels[label].heading}. {reason}"
    )


def _locked(item: Item) -> Item:
    locked = lock_item(item.pk)
    locked.project = item.project
    if locked.excluded:
        raise TercetError("This item is excluded. Bring it back first.")
    return locked


def _note(
    item: Item, kind: str, by: Member | None, text: str, *, label: int | None = None, **changes: Any
) -> None:
    Item.objects.filter(pk=item.pk).update(**{"reviewed": F("tally"), "flagged": False} | changes)
    item.events.create(kind=kind, by=by, text=text, label=label)

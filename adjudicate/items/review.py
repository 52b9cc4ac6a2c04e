"""What a reviewer can do with an item. None of it rewrites a vote, and all of it goes into the item's history.

Each action takes `seen`, which says what the reviewer's page showed; see `adjudicate.items.seen`. It writes its
entry in the activity log and returns that sentence for the page to show, except that `correct` returns the new item.
"""

from django.db import transaction
from django.db.models import Q, QuerySet

from adjudicate.items.homes import FINISHED
from adjudicate.items.live import item_verdict, with_verdict
from adjudicate.items.replacements import store_replacement
from adjudicate.items.seen import check_seen
from adjudicate.verdicts import Status
from annotate import display
from annotate.activity import Actor, record
from annotate.imported import digest_of
from annotate.items.conditions import Action, allows, check
from annotate.items.counting import fingerprint, lock_item, settle
from annotate.items.examples import is_shown
from annotate.models import Event, Item, Member, Project
from annotate.people.staffing import eligible_voters
from annotate.tasks import Fields
from annotate.tasks.definition import EXTRA_VOTES
from annotate.training.manual import ManualExample, current_manual, save_manual
from tercet.base.text import counted
from tercet.errors import TercetError

KINDS = ("undecided", "majority", "flagged", "lapsed")


def review_queue(project: Project, kind: str = "") -> QuerySet[Item]:
    """Items of one of the KINDS, or of all, that nobody has dealt with."""
    items = Item.of(project)
    flagged = Q(flagged=True)
    lapsed = Q(lapsed_ruling__isnull=False) & FINISHED
    if kind == "flagged":
        return items.filter(flagged)
    if kind == "lapsed":
        return items.filter(lapsed)
    statuses = [kind] if kind else [Status.UNDECIDED, Status.MAJORITY]
    disputed = with_verdict(project, *statuses) & Q(given_status="", review_holds=False)
    if kind:
        return items.filter(disputed)
    return items.filter(disputed | flagged | lapsed)


@transaction.atomic
def rule(item: Item, *, label: int, reason: str, by: Member, seen: str = "") -> str:
    item = _take(item, Action.RULE, seen=seen)
    if not reason.strip():
        raise TercetError("A ruling needs a reason.")
    _mark_reviewed(item, ruling=label)
    item.events.create(kind=Event.Kind.RULING, by=by, text=reason, label=label)
    return _log(item, "ruled.", by=by)


@transaction.atomic
def accept(item: Item, *, reason: str = "", by: Member, seen: str = "") -> str:
    """Leave the verdict as it is, withdrawing any ruling."""
    item = _take(item, Action.ACCEPT, seen=seen)
    _mark_reviewed(item, ruling=None)
    item.events.create(kind=Event.Kind.ACCEPTED, by=by, text=reason)
    return _log(item, "left as it is.", by=by)


@transaction.atomic
def ask_for_more(item: Item, *, reason: str = "", by: Member | None, seen: str = "") -> str:
    """Raise the item's wanted number, once. The same rule then decides over all its votes, so a ruling goes."""
    item = _take(item, Action.ASK_FOR_MORE, seen=seen)
    eligible = eligible_voters(item, at_most=EXTRA_VOTES)
    if eligible < EXTRA_VOTES:
        verb = "is" if eligible == 1 else "are"
        raise TercetError(
            f"{EXTRA_VOTES} more votes need {EXTRA_VOTES} members who have not voted on this item, and there "
            f"{verb} {counted(eligible, 'such member')}. Invite more people first."
        )
    _mark_reviewed(item, ruling=None)
    _want_extra_votes(item, by=by, reason=reason)
    return _log(item, f"queued for {EXTRA_VOTES} more blind votes.", by=by)


def top_up(item: Item) -> bool:
    """Ask for more votes if a locked item is undecided, no reviewer has a hand in it, and they can be had."""
    if item_verdict(item).status is not Status.UNDECIDED:
        return False
    if item.review_holds or item.lapsed_ruling is not None or not allows(item, Action.ASK_FOR_MORE):
        return False
    if item.votes.filter(voter__set_aside=True).exclude(place=None).exists():
        return False  # that vote is about to stop counting, and the next may decide the item
    if eligible_voters(item, at_most=EXTRA_VOTES) < EXTRA_VOTES:
        return False  # it stays in the review queue
    _want_extra_votes(item, by=None, reason="")
    return True


def set_automatic(project: Project, *, automatic: bool, by: Actor | None = None) -> int:
    """Switching it on also tops up the items that are undecided now; returns their number."""
    project.tops_up = automatic
    project.save(update_fields=["tops_up"])
    setting = "on" if automatic else "off"
    record(by, f"Turned automatic extra votes {setting}", project=project)
    return top_up_project(project)


def top_up_project(project: Project) -> int:
    if not project.tops_up:
        return 0
    asked = 0
    for pk in list(review_queue(project, "undecided").filter(extra=0).values_list("pk", flat=True)):
        with transaction.atomic():
            for item in Item.of(project).filter(pk=pk).select_for_update(no_key=True):
                item.project = project
                if top_up(item):
                    asked += 1
    return asked


@transaction.atomic
def exclude(item: Item, *, reason: str = "", by: Member, seen: str = "") -> str:
    """Take the item out of the queue, the figures and later exports. Its votes are kept."""
    item = _take(item, Action.EXCLUDE, seen=seen)
    _change(item, excluded=True, flagged=False)
    item.events.create(kind=Event.Kind.EXCLUDED, by=by, text=reason)
    settle(item)
    return _log(item, "excluded.", by=by)


@transaction.atomic
def include(item: Item, *, by: Member, seen: str = "") -> str:
    item = _take(item, Action.BRING_BACK, seen=seen)
    if item.excluded:
        _change(item, excluded=False)
        item.events.create(kind=Event.Kind.INCLUDED, by=by)
        settle(item)
    return _log(item, "brought back.", by=by)


@transaction.atomic
def correct(item: Item, *, fields: Fields, reason: str = "", by: Member, seen: str = "") -> Item:
    """Replace the item with a new one, which wants its blind votes again."""
    item = _take(item, Action.CORRECT, seen=seen)
    if fields == item.fields:
        raise TercetError("The texts are unchanged.")
    if twin := Item.of(item.project).filter(digest=digest_of(fields)).first():
        raise TercetError(f"Item {twin.key} has these very texts. Exclude this one instead.")
    if is_shown(item.project, fields):
        raise TercetError(
            "Volunteers are shown the answer to these very texts, so votes on them would not be blind."
        )
    new = store_replacement(item, fields=fields)
    _change(item, excluded=True, flagged=False, replaced_by=new.number)
    settle(item)
    item.events.create(kind=Event.Kind.CORRECTED, by=by, text=f"Replaced by item {new.key}. {reason}".strip())
    new.events.create(kind=Event.Kind.CORRECTED, by=by, text=f"Replaces item {item.key}. {reason}".strip())
    _log(item, f"replaced by item {new.key}.", by=by)
    return new


@transaction.atomic
def make_example(item: Item, *, label: int, reason: str, by: Member, seen: str = "") -> str:
    """Add the item to the manual. That deals with it as Accept does, but keeps a ruling."""
    item = _take(item, Action.MAKE_EXAMPLE, seen=seen)
    if not reason.strip():
        raise TercetError("An example needs a reason.")
    project = item.project
    task = project.task
    _change(item, is_example=True)
    _mark_reviewed(item, ruling=item.ruling)
    item.events.create(kind=Event.Kind.EXAMPLE, by=by, text=f"As {task.labels[label].heading}. {reason}")
    manual = current_manual(project)
    example: ManualExample = {
        "fields": display.as_written(task, item.fields),
        "label": task.label_names[label],
        "reason": reason,
    }
    save_manual(project, text=manual.text, examples=[*manual.examples, example], based_on=manual.number)
    return _log(item, "added to the manual.", by=by)


def _log(item: Item, outcome: str, *, by: Member | None) -> str:
    sentence = f"Item {item.key}: {outcome}"
    record(by, sentence)
    return sentence


def _take(item: Item, action: Action, *, seen: str) -> Item:
    """The item, locked and reread, if the action may be taken on it."""
    locked = lock_item(item.pk)
    locked.project = item.project
    check_seen(locked, seen)
    check(locked, action)
    return locked


def _mark_reviewed(item: Item, *, ruling: int | None) -> None:
    votes = fingerprint(item)
    _change(item, reviewed_votes=votes, review_holds=True, ruling=ruling, lapsed_ruling=None, flagged=False)


def _want_extra_votes(item: Item, *, by: Member | None, reason: str) -> None:
    item.votes.update(last_place=item.wanted)
    _change(item, wanted=item.wanted + EXTRA_VOTES, extra=EXTRA_VOTES)
    item.events.create(kind=Event.Kind.MORE_VOTES, by=by, text=reason)
    settle(item)


def _change(item: Item, **values: object) -> None:
    for name, value in values.items():
        setattr(item, name, value)
    item.save(update_fields=list(values))

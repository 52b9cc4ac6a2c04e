"""The conditions that an item can be in, and what each of them forbids.

Whatever changes an item locks it and then asks here. A new condition or action is a new entry in these tables.
"""

from collections.abc import Callable
from enum import Enum, auto

from django.utils.translation import gettext, gettext_noop

from annotate.items.frozen import is_released
from annotate.models import Item, Vote
from tercet.errors import Conflict


class Condition(Enum):
    PENDING = auto()  # it is short of votes
    FINAL = auto()  # it was imported with its verdict
    TOPPED_UP = auto()  # extra votes were asked for
    EXAMPLE = auto()  # the manual gives its answer
    STRANDED = auto()  # an example that is short of votes, and can get no blind ones
    EXCLUDED = auto()
    REPLACED = auto()  # a corrected item stands in for it
    RELEASED = auto()
    LABELLED = auto()  # someone other than its author has voted on it


class Action(Enum):
    SERVE = auto()
    VOTE = auto()  # cast a vote, or change one
    EDIT = auto()  # by its writer
    RULE = auto()
    ACCEPT = auto()
    ASK_FOR_MORE = auto()
    MAKE_EXAMPLE = auto()
    CORRECT = auto()
    EXCLUDE = auto()
    BRING_BACK = auto()


_TESTS: dict[Condition, Callable[[Item], bool]] = {
    Condition.PENDING: lambda item: not item.given and item.counted < item.wanted,
    Condition.FINAL: lambda item: item.given is not None,
    Condition.TOPPED_UP: lambda item: item.extra > 0,
    Condition.EXAMPLE: lambda item: item.is_example,
    Condition.STRANDED: lambda item: item.is_example and is_in(item, Condition.PENDING),
    Condition.EXCLUDED: lambda item: item.excluded,
    Condition.REPLACED: lambda item: item.replaced_by is not None,
    Condition.RELEASED: lambda item: is_released(item.project_id, item.frozen_in),
    Condition.LABELLED: lambda item: item.votes.filter(by_author=False).exists(),
}

_LEFT_OUT = {
    Condition.REPLACED: "Another item has replaced this one. Correct that one instead.",
    Condition.STRANDED: (
        "This item is an example in the manual and is short of votes. Further votes would not be blind, so it "
        "is left out. If one of its votes was set aside, put that vote back."
    ),
}
_OUT_OF_REVIEW = {**_LEFT_OUT, Condition.EXCLUDED: "This item is excluded. Bring it back first."}
_IN_A_RELEASE = gettext_noop("It is in a release and can no longer be changed.")
_IN_THE_MANUAL = gettext_noop("A pair whose answer volunteers have been shown takes no new or changed votes.")
_OUT_OF_WRITERS_HANDS = gettext_noop("Someone has labelled this pair, so it can no longer be changed.")

# For each action, the conditions that forbid it and the reason to give. The first that holds is given.
_REFUSALS: dict[Action, dict[Condition, str]] = {
    Action.SERVE: {
        Condition.EXCLUDED: "This item is excluded.",
        Condition.FINAL: "This item was imported with its verdict.",
        Condition.EXAMPLE: "This item is an example in the manual.",
    },
    Action.VOTE: {Condition.EXAMPLE: _IN_THE_MANUAL},
    Action.EDIT: {
        Condition.RELEASED: _IN_A_RELEASE,
        Condition.LABELLED: _OUT_OF_WRITERS_HANDS,
        Condition.EXAMPLE: _OUT_OF_WRITERS_HANDS,
        Condition.EXCLUDED: _OUT_OF_WRITERS_HANDS,
    },
    Action.RULE: {
        **_OUT_OF_REVIEW,
        Condition.PENDING: "This item still waits for votes, and a ruling sits beside a verdict.",
    },
    Action.ACCEPT: _OUT_OF_REVIEW,
    Action.ASK_FOR_MORE: {
        **_OUT_OF_REVIEW,
        Condition.FINAL: "This item was imported with its verdict, so no more votes can be asked for.",
        Condition.TOPPED_UP: "This item has had its extra votes, so no more votes can be asked for.",
        Condition.PENDING: "This item is pending, so no more votes can be asked for.",
        Condition.EXAMPLE: "This item was made an example in the manual, so further votes would not be blind.",
    },
    Action.MAKE_EXAMPLE: {
        **_OUT_OF_REVIEW,
        Condition.PENDING: "This item still waits for votes, which an example in the manual would give away.",
        Condition.EXAMPLE: "This item is an example already. Change it where you edit the manual.",
    },
    Action.CORRECT: {
        **_OUT_OF_REVIEW,
        Condition.EXAMPLE: "This item is an example in the manual, so votes on a corrected one would not be blind.",
    },
    Action.EXCLUDE: _OUT_OF_REVIEW,
    Action.BRING_BACK: _LEFT_OUT,
}


def is_in(item: Item, condition: Condition) -> bool:
    return _TESTS[condition](item)


def refusal(item: Item, action: Action) -> str:
    """Why the action is forbidden, or nothing if it is allowed."""
    for condition, reason in _REFUSALS[action].items():
        if is_in(item, condition):
            return gettext(reason)
    return ""


def allows(item: Item, action: Action) -> bool:
    return not refusal(item, action)


def check(item: Item, action: Action) -> None:
    if reason := refusal(item, action):
        raise Conflict(reason)


def refusal_to_change(vote: Vote, item: Item) -> str:
    """Why a vote must stay as it is, or nothing. One cast since the item's last release is in none."""
    release = vote.frozen_in if item.control is None else _release_beside(vote)
    if is_released(item.project_id, release):
        return gettext(_IN_A_RELEASE)
    return refusal(item, Action.VOTE)


def _release_beside(vote: Vote) -> int | None:
    """No release holds a control, which would then stand out. So it goes as the real vote beside it does."""
    real = Vote.objects.filter(voter=vote.voter_id, by_author=False, item__control=None).order_by("pk")
    beside = real.filter(pk__lt=vote.pk).last() or real.first()
    return beside.frozen_in if beside else None

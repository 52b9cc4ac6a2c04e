"""The keys of `Release.facts`. A release never changes, so every key that was ever stored must stay readable."""

from typing import Any, NotRequired, TypedDict

from adjudicate.statistics.audit import CardAudit

# How a release differs from the one before. The counts are of items, and their keys are the words that pages show.
Changes = TypedDict(
    "Changes",
    {
        "added": int,
        "removed": int,
        "with another verdict": int,
        "in another split": int,
        "with other votes or another ruling": int,
        "manual": bool,  # whether it has a new one
        "since": int,  # the number of the release before
    },
)


class Facts(TypedDict):
    """A release of version 0.1.0 lacks the keys that are not required."""

    groups: list[list[Any]]  # see `stored_form.group_to_stored`
    splits: list[
        tuple[str, list[int]]
    ]  # each split with its number of items by label, and last the undecided
    pending: int
    excluded: int
    stranded: NotRequired[int]
    set_aside: int
    votes_left_out: NotRequired[int]
    shared_sentences: int  # that are in more than one split
    shared_examples: list[str]
    audit: NotRequired[CardAudit | None]
    changes: Changes | None  # the first release has none

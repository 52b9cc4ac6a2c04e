"""An item and its votes as they come in, from a file or a form, before they are stored. No Django."""

import hashlib
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from annotate.tasks import Fields, Task


class ImportedVote(NamedTuple):
    label: int  # its index among the task's labels
    voter: str  # empty if anonymous
    by_author: bool


class Given(NamedTuple):
    """The verdict that a finished file states: gold, majority, or undecided with no label."""

    status: str
    label: int | None


@dataclass(slots=True)
class ImportedItem:
    row: int
    id: str  # empty where the file has none
    fields: Fields
    source: str
    split: str
    votes: list[ImportedVote]
    given: Given | None
    extras: dict[str, Any]  # the row's other cells, by heading
    digest: int = 0  # of the fields, to notice a repeated pair
    score: float | None = None  # the mean grade that a finished file states
    extra_votes: int = 0  # how many of `votes`, the last ones, were asked for on top of the wanted number
    votes_left_out: int = 0  # how many votes --first-votes cut

    def __reduce__(self) -> tuple[type["ImportedItem"], tuple[Any, ...]]:
        # Three times as quick as pickle's own way with slots.
        return ImportedItem, (
            self.row,
            self.id,
            self.fields,
            self.source,
            self.split,
            self.votes,
            self.given,
            self.extras,
            self.digest,
            self.score,
            self.extra_votes,
            self.votes_left_out,
        )

    def complete(self, wanted: int) -> bool:
        return bool(self.given) or len(self.votes) == wanted + self.extra_votes

    def tally(self, task: Task) -> tuple[int, ...]:
        """The number of votes for each of the task's labels."""
        return _tally(self.votes, task)

    def first_tally(self, task: Task) -> tuple[int, ...] | None:
        """With extra votes, the tally without them."""
        return _tally(self.votes[: -self.extra_votes], task) if self.extra_votes else None


def spare_id(number: int, taken: Container[str]) -> str:
    """The id of an item that came with none: its number, marked with # until no other item has it."""
    key = str(number)
    while key in taken:
        key = f"#{key}"
    return key


def digest_of(fields: Fields) -> int:
    texts = "\0".join(map(str, fields.values())).encode()
    return int.from_bytes(hashlib.blake2b(texts, digest_size=8).digest(), signed=True)


@lru_cache(maxsize=4096)
def voter_key(name: str) -> str:
    """People are the same whatever the case and spacing of their name, though not whatever its accents."""
    return " ".join(name.split()).casefold()


def _tally(votes: Iterable[ImportedVote], task: Task) -> tuple[int, ...]:
    counts = [0] * len(task.labels)
    for vote in votes:
        counts[vote.label] += 1
    return tuple(counts)

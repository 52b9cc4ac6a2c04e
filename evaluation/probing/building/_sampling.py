"""From a task's examples to balanced splits."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from evaluation.probing.building._texts import Text
from evaluation.probing.tasks import SPLITS, ProbingError, Row

FEWEST_IN_A_CLASS = len(SPLITS)
_MOST_HELD_OUT = 10_000  # rows in each of va and te, as in SentEval


class Example(NamedTuple):
    label: str
    tokens: tuple[str, ...]
    id: str


# One example of each class. A group is never parted, so whatever its members share is even in every split.
Group = tuple[Example, ...]


@dataclass
class Draft:
    """What a task makes of the corpus. Texts in no group and not dropped were left over by balancing."""

    groups: list[Group] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def balance(classes: Mapping[str, Sequence[Text]], random: Random) -> list[Group]:
    size = min(map(len, classes.values()))
    columns = [
        [Example(label, text.tokens, text.id) for text in random.sample(texts, size)]
        for label, texts in classes.items()
    ]
    return list(zip(*columns, strict=True))


def alter_half(changes: Iterable[tuple[Text, tuple[str, ...]]], *, label: str, random: Random) -> list[Group]:
    """Pair texts by length and change one of each pair. All could be changed, so only chance decides."""
    ordered = sorted(changes, key=lambda change: (len(change[0].tokens), random.random()))
    groups: list[Group] = []
    for pair in zip(ordered[::2], ordered[1::2], strict=False):
        (untouched, _), (changed, tokens) = random.sample(pair, 2)
        groups.append((Example("O", untouched.tokens, untouched.id), Example(label, tokens, changed.id)))
    return groups


def deal(groups: Sequence[Group], *, max_rows: int, random: Random) -> list[Row]:
    """A tenth each for validation and test, and the rest for training."""
    if len(groups) < FEWEST_IN_A_CLASS:
        raise ProbingError("Too few texts suit this task to fill three splits. Use a larger corpus.")
    chosen = random.sample(groups, min(len(groups), max_rows // len(groups[0])))
    held = max(1, min(round(len(chosen) / 10), _MOST_HELD_OUT // len(groups[0])))
    rows = []
    for split, part in zip(SPLITS, (chosen[2 * held :], chosen[:held], chosen[held : 2 * held]), strict=True):
        examples = [example for group in part for example in group]
        random.shuffle(examples)
        rows += [Row(split, label, " ".join(tokens), text_id) for label, tokens, text_id in examples]
    return rows

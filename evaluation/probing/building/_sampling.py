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
    label_name: str
    tokens: tuple[str, ...]
    id: str


class Change(NamedTuple):
    """A text, and the tokens that it would have if it were changed."""

    text: Text
    tokens: tuple[str, ...]


# One example of each class. A group is never parted, so whatever its members share is even in every split.
Group = tuple[Example, ...]


@dataclass
class Draft:
    """What a task makes of the corpus. Texts in no group and not dropped were left over by balancing."""

    groups: list[Group] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def balance(classes: Mapping[str, Sequence[Text]], random: Random) -> list[Group]:
    """As many groups as the thinnest class has texts."""
    size = min(map(len, classes.values()))
    columns = []
    for label_name, texts in classes.items():
        columns.append([Example(label_name, text.tokens, text.id) for text in random.sample(texts, size)])
    return list(zip(*columns, strict=True))


def alter_half(changes: Iterable[Change], *, label_name: str, random: Random) -> list[Group]:
    """Pair texts by length and change one of each pair. All could be changed, so only chance decides."""
    ordered = sorted(changes, key=lambda change: (len(change.text.tokens), random.random()))
    groups: list[Group] = []
    for pair in zip(ordered[::2], ordered[1::2], strict=False):
        spared, made = random.sample(pair, 2)
        untouched = Example("O", spared.text.tokens, spared.text.id)
        changed = Example(label_name, made.tokens, made.text.id)
        groups.append((untouched, changed))
    return groups


def deal(groups: Sequence[Group], *, max_rows: int, random: Random) -> list[Row]:
    """A tenth each for validation and test, and the rest for training."""
    if len(groups) < FEWEST_IN_A_CLASS:
        raise ProbingError("Too few texts suit this task to fill three splits. Use a larger corpus.")
    group_size = len(groups[0])
    chosen = random.sample(groups, min(len(groups), max_rows // group_size))
    tenth = round(len(chosen) / 10)
    held_out = max(1, min(tenth, _MOST_HELD_OUT // group_size))
    by_split = {"tr": chosen[2 * held_out :], "va": chosen[:held_out], "te": chosen[held_out : 2 * held_out]}
    rows = []
    for split, split_groups in by_split.items():
        examples = [example for group in split_groups for example in group]
        random.shuffle(examples)
        for example in examples:
            rows.append(Row(split, example.label_name, " ".join(example.tokens), example.id))
    return rows

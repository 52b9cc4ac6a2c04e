"""Dividing items into splits."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from adjudicate.snapshots import ItemSnapshot
from annotate.reading.parsing import split_name
from annotate.reading.report import Refusal
from annotate.sameness import sameness
from annotate.tasks import Task
from tercet.base.text import counted, quote
from tercet.errors import TercetError

Shares = Sequence[tuple[str, float]]
EXAMPLE = "train=80,validation=10,test=10"


class Homes:
    """The split of each premise that has one. A premise is an item's first field, such as WiC's lemma."""

    def __init__(self) -> None:
        self._splits: dict[int, str] = {}
        self._divided: set[int] = set()

    def __len__(self) -> int:
        return len(self._splits)

    def add(self, premise: str, split: str, *, exported: bool = True) -> None:
        """The first split that a premise is added with is its home. Add the exported items first."""
        same = sameness(premise)
        home = self._splits.setdefault(same, split)
        if exported and home != split:
            self._divided.add(same)

    def of(self, premise: str) -> str:
        return self._splits.get(sameness(premise), "")

    @property
    def divided(self) -> int:
        """How many premises the exported items have in more than one split."""
        return len(self._divided)


def at_home(items: Iterator[ItemSnapshot], homes: Homes, *, task: Task) -> Iterator[ItemSnapshot]:
    """Give each item that has no split that of its premise."""
    if not homes:
        return items
    premise = task.fields[0].name
    return (item if item.split else item._replace(split=homes.of(item.fields[premise])) for item in items)


def divided_notes(homes: Homes, *, task: Task) -> list[str]:
    if not homes.divided:
        return []
    texts = counted(homes.divided, "text is", "texts are")
    return [f"In the column {task.fields[0].heading}, {texts} in more than one split, as imported."]


def in_usual_order(splits: Iterable[str]) -> list[str]:
    """Train, validation, dev and test, and then any others by name."""
    rank = {"train": 0, "validation": 1, "dev": 2, "test": 3}
    return sorted(splits, key=lambda split: (rank.get(split, len(rank)), split))


def parse_shares(text: str) -> list[tuple[str, float]]:
    """`train=80,test=20`, or the same in fractions, as shares that add up to 1."""
    pattern = r"(\w+)\s*[=:]?\s*?(?<=[=:\s])(\d+(?:[.,]\d+)?|\.\d+)\s*%?"
    pairs = re.findall(pattern, text)
    try:
        shares = {split_name(name): float(share.replace(",", ".")) for name, share in pairs}
    except Refusal as refusal:
        raise TercetError(refusal.problem.text) from None
    total = sum(shares.values())
    stray = re.sub(pattern, "", text).strip(",; ")
    named_twice = len(shares) < len(pairs)
    adds_up = any(math.isclose(total, whole, rel_tol=0.011) for whole in (1, 100))
    if stray or named_twice or not adds_up:
        raise TercetError(
            f"{quote(text)} does not divide a set. Name each split once, adding up to 100: {EXAMPLE}"
        )
    return [(name, share / total) for name, share in shares.items() if share]


def assign_splits(items: Iterable[tuple[int, Hashable, str]], *, shares: Shares, seed: int) -> dict[int, str]:
    """A split for each group that has an item without one.

    An item is its group (its premise, say), its label and the split that it has, if any. A group stays
    together, and follows its items that have a split. Each other group, largest first, goes to the split
    that is furthest short of its share of the group's labels.
    """
    unplaced: defaultdict[int, Counter[Hashable]] = defaultdict(Counter)
    placed: defaultdict[str, Counter[Hashable]] = defaultdict(Counter)
    homes: dict[int, str] = {}
    for group, label, split in items:
        if split:
            homes.setdefault(group, split)
            placed[split][label] += 1
        else:
            unplaced[group][label] += 1
    totals: Counter[Hashable] = Counter()
    for labels in [*unplaced.values(), *(placed[name] for name, _ in shares)]:
        totals.update(labels)
    groups = list(unplaced)
    random.Random(seed).shuffle(groups)
    groups.sort(key=lambda group: (group not in homes, -unplaced[group].total()))
    chosen = {}
    for group in groups:
        labels = unplaced[group]
        if group in homes:
            split = homes[group]
        else:
            fullness = {name: _fullness(labels, placed[name], totals, share) for name, share in shares}
            split = min(fullness, key=fullness.__getitem__)
        chosen[group] = split
        placed[split].update(labels)
    return chosen


def _fullness(
    labels: Counter[Hashable], held: Counter[Hashable], totals: Mapping[Hashable, int], share: float
) -> float:
    """How full a split would be of these labels, halfway through taking them."""
    return sum(count * (held[label] + count / 2) / (totals[label] * share) for label, count in labels.items())

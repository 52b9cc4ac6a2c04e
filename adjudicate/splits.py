"""Dividing items into splits."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from annotate.reading.records import split_name
from annotate.reading.report import Refusal
from tercet.errors import TercetError
from tercet.text import quote

Shares = Sequence[tuple[str, float]]
EXAMPLE = "train=80,validation=10,test=10"


def in_usual_order(splits: Iterable[str]) -> list[str]:
    usual = ["train", "validation", "dev", "test"]
    return sorted(splits, key=lambda split: (usual.index(split) if split in usual else len(usual), split))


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
    if (
        stray
        or len(shares) < len(pairs)
        or not any(math.isclose(total, whole, rel_tol=0.011) for whole in (1, 100))
    ):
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
        chosen[group] = (
            homes.get(group) or min(shares, key=lambda s: _fullness(labels, placed[s[0]], totals, s[1]))[0]
        )
        placed[chosen[group]].update(labels)
    return chosen


def _fullness(
    labels: Counter[Hashable], held: Counter[Hashable], totals: Mapping[Hashable, int], share: float
) -> float:
    """How full a split would be of these labels, halfway through taking them."""
    return sum(count * (held[label] + count / 2) / (totals[label] * share) for label, count in labels.items())

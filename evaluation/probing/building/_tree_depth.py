"""TreeDepth: the longest path from a root of the dependency tree, with length held equal."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from evaluation.probing.building._sampling import FEWEST_IN_A_CLASS, Draft, balance
from evaluation.probing.building._texts import Text
from evaluation.probing.tasks import ProbingError

_FEWEST_DEPTHS = 3
_MOST_DEPTHS = 8
# More classes make a finer task, and are worth this much of its size.
_SHARE_TO_KEEP = 0.75


def draft_tree_depth(texts: Sequence[Text], random: Random, *, max_rows: int) -> Draft:
    """Every class gets the same number of texts of each exact length, so length says nothing of depth."""
    parsed = [text for text in texts if text.depth]
    if not parsed:
        raise ProbingError("No text has a tree. Fill the HEAD column, or give the corpus as plain text.")
    by_length: dict[int, dict[int, list[Text]]] = defaultdict(lambda: defaultdict(list))
    for text in parsed:
        by_length[len(text.tokens)][text.depth].append(text)
    depths = _choose_depths(by_length, deepest=max(text.depth for text in parsed), max_rows=max_rows)
    draft = Draft()
    draft.dropped["no tree"] = len(texts) - len(parsed)
    draft.dropped["another depth"] = sum(text.depth not in depths for text in parsed)
    for _, by_depth in sorted(by_length.items()):
        draft.groups += balance({str(depth): by_depth[depth] for depth in depths}, random)
    draft.notes.append(f"The classes are dependency depths {depths[0]} to {depths[-1]}, where a root is 1.")
    if len(by_length) > 1:
        lengths = [len(text.tokens) for text in parsed]
        correlation = statistics.correlation(lengths, [text.depth for text in parsed])
        draft.notes.append(
            f"Depth and length correlate {correlation:.2f} in the corpus, and 0 here: "
            "every class has the same lengths."
        )
    return draft


def _choose_depths(by_length: dict[int, dict[int, list[Text]]], *, deepest: int, max_rows: int) -> range:
    """The most consecutive depths that still give nearly as many rows as any would."""
    rows: dict[range, int] = {}
    for width in range(_FEWEST_DEPTHS, _MOST_DEPTHS + 1):
        for first in range(1, deepest - width + 2):
            depths = range(first, first + width)
            groups = 0
            for by_depth in by_length.values():
                groups += min(len(by_depth[depth]) for depth in depths)
            if groups >= FEWEST_IN_A_CLASS:
                rows[depths] = groups * width
    if not rows:
        raise ProbingError(
            f"No {_FEWEST_DEPTHS} consecutive depths have enough texts of equal length. Use a larger corpus."
        )
    enough = _SHARE_TO_KEEP * min(max(rows.values()), max_rows)
    large_enough = [depths for depths in rows if rows[depths] >= enough]
    return max(large_enough, key=lambda depths: (len(depths), rows[depths]))

"""TreeDepth: the longest path from a root of the dependency tree, with length held equal."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from evaluation.probing.building._sampling import FEWEST_IN_A_CLASS, Draft, balance
from evaluation.probing.building._texts import Text
from evaluation.probing.tasks import ProbingError

_FEWEST_DEPTHS, _MOST_DEPTHS = 3, 8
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
        before = statistics.correlation(
            [len(text.tokens) for text in parsed], [text.depth for text in parsed]
        )
        draft.notes.append(
            f"Depth and length correlate {before:.2f} in the corpus, and 0 here: "
            "every class has the same lengths."
        )
    return draft


def _choose_depths(by_length: dict[int, dict[int, list[Text]]], *, deepest: int, max_rows: int) -> range:
    rows = {}
    for width in range(_FEWEST_DEPTHS, _MOST_DEPTHS + 1):
        for first in range(1, deepest - width + 2):
            run = range(first, first + width)
            groups = sum(min(len(by_depth[depth]) for depth in run) for by_depth in by_length.values())
            if groups >= FEWEST_IN_A_CLASS:
                rows[run] = groups * width
    if not rows:
        raise ProbingError(
            f"No {_FEWEST_DEPTHS} consecutive depths have enough texts of equal length. Use a larger corpus."
        )
    enough = _SHARE_TO_KEEP * min(max(rows.values()), max_rows)
    return max((run for run in rows if rows[run] >= enough), key=lambda run: (len(run), rows[run]))

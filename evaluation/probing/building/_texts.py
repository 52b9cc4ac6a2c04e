"""A text of the corpus, and what can be said of its tokens."""

from collections.abc import Sequence
from typing import NamedTuple

from evaluation.probing.building._tokenizer import is_clitic, is_word


class Text(NamedTuple):
    id: str
    tokens: tuple[str, ...]
    tags: tuple[str, ...] = ()  # universal parts of speech, where known
    inflections: tuple[str, ...] = ()  # beside the tags: equal for words in the same grammatical form
    depth: int = 0  # where the tree is known
    pieces: tuple[int, ...] = ()  # indexes of tokens that a treebank cut out of one word, as in "gon na"

    def is_free_word(self, index: int) -> bool:
        """Whether this is a word that can move or go without stranding a clitic, as "ca" would "n't"."""
        return (
            is_word(self.tokens[index])
            and index not in self.pieces
            and not (self.tags and self.tags[index] in ("PUNCT", "SYM"))
            and not any(map(is_clitic, self.tokens[index : index + 2]))
        )


def tree_depth(heads: Sequence[int]) -> int:
    """Words on the longest path down from any root, or 0 if the heads make no tree.

    Heads count from 1, and a root's is 0.
    """
    children: dict[int, list[int]] = {}
    for word, head in enumerate(heads, start=1):
        children.setdefault(head, []).append(word)
    depth = 0
    reached = 0
    level = children.get(0, [])
    while level:
        depth += 1
        reached += len(level)
        level = [child for word in level for child in children.get(word, ())]
    return depth if reached == len(heads) else 0

"""WC: which of ten frequent words the text holds."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from random import Random

from evaluation.probing.building._sampling import Draft, balance
from evaluation.probing.building._texts import Text
from evaluation.probing.building._tokenizer import is_alphabetic
from evaluation.probing.tasks import ProbingError

_TARGETS = 10
_SHORTEST = 4
_PIECE = re.compile(r"[^\W_]+")


def draft_word_content(texts: Sequence[Text], random: Random, *, vocabulary: Set[str]) -> Draft:
    counts = Counter(token.lower() for text in texts for token in text.tokens)
    words = [word for word in counts if len(word) >= _SHORTEST and word in vocabulary and is_alphabetic(word)]
    targets = sorted(words, key=lambda word: (-counts[word], word))[:_TARGETS]
    if len(targets) < _TARGETS:
        raise ProbingError(
            f"Fewer than {_TARGETS} words of the corpus have {_SHORTEST} or more letters and are in the "
            "vocabulary. Use a larger corpus, or a vocabulary of its language."
        )
    draft = Draft(notes=[f"The target words, commonest first: {', '.join(targets)}."])
    classes: dict[str, list[Text]] = {target: [] for target in targets}
    # An encoder splits at punctuation, and so finds "love" in "#love" too.
    holders = {word for word in counts if classes.keys() & _PIECE.findall(word)}
    holders.update(targets)
    for text in texts:
        held = [word for word in map(str.lower, text.tokens) if word in holders]
        if len(held) > 1:
            draft.dropped["more than one target word, or one twice"] += 1
        elif held and held[0] in classes:
            classes[held[0]].append(text)
        else:
            draft.dropped["no target word"] += 1
    draft.groups = balance(classes, random)
    return draft

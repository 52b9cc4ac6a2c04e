"""BShift: whether two neighbouring words were swapped."""

from collections.abc import Iterator, Sequence
from random import Random

from evaluation.probing.building._sampling import Draft, alter_half
from evaluation.probing.building._texts import Text

_SENTENCE_ENDS = ".!?…:"


def draft_bigram_shift(texts: Sequence[Text], random: Random) -> Draft:
    draft = Draft()
    changes = []
    for text in texts:
        if places := list(_places(text)):
            at, tokens = random.choice(places), text.tokens
            changes.append((text, (*tokens[:at], tokens[at + 1], tokens[at], *tokens[at + 2 :])))
        else:
            draft.dropped["no two neighbouring words that may be swapped"] += 1
    draft.groups = alter_half(changes, label="I", random=random)
    return draft


def _places(text: Text) -> Iterator[int]:
    """A sentence's first word stays, even after a mention: its capital would give the swap away."""
    tokens = text.tokens
    free = [text.is_free_word(at) for at in range(len(tokens))]
    begun = False
    for at, token in enumerate(tokens[:-1]):
        if begun and free[at] and free[at + 1] and token.casefold() != tokens[at + 1].casefold():
            yield at
        begun = bool(token.strip(_SENTENCE_ENDS)) and (begun or free[at])

"""BShift: whether two neighbouring words were swapped."""

from collections.abc import Iterator, Sequence
from random import Random

from evaluation.probing.building._sampling import Change, Draft, alter_half
from evaluation.probing.building._texts import Text

_SENTENCE_ENDS = ".!?…:"


def draft_bigram_shift(texts: Sequence[Text], random: Random) -> Draft:
    draft = Draft()
    changes = []
    for text in texts:
        swappable = list(_swappable(text))
        if swappable:
            changes.append(Change(text, _swapped(text.tokens, random.choice(swappable))))
        else:
            draft.dropped["no two neighbouring words that may be swapped"] += 1
    draft.groups = alter_half(changes, label_name="I", random=random)
    return draft


def _swappable(text: Text) -> Iterator[int]:
    """The index of each word that may be swapped with the next.

    A sentence's first word stays, even after a mention: its capital would give the swap away.
    """
    tokens = text.tokens
    is_free = [text.is_free_word(index) for index in range(len(tokens))]
    past_first_word = False
    for index, token in enumerate(tokens[:-1]):
        both_are_free = is_free[index] and is_free[index + 1]
        if past_first_word and both_are_free and token.casefold() != tokens[index + 1].casefold():
            yield index
        ends_a_sentence = not token.strip(_SENTENCE_ENDS)
        if ends_a_sentence:
            past_first_word = False
        elif is_free[index]:
            past_first_word = True


def _swapped(tokens: tuple[str, ...], index: int) -> tuple[str, ...]:
    return (*tokens[:index], tokens[index + 1], tokens[index], *tokens[index + 2 :])

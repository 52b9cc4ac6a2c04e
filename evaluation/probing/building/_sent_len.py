"""SentLen: which of eight bins the number of tokens falls in."""

from collections.abc import Sequence
from random import Random

from evaluation.probing.building._sampling import FEWEST_IN_A_CLASS, Draft, balance
from evaluation.probing.building._texts import Text
from evaluation.probing.tasks import ProbingError
from tercet.base.text import counted

_BINS = ((5, 8), (9, 12), (13, 16), (17, 20), (21, 25), (26, 29), (30, 33), (34, 70))


def draft_sent_len(texts: Sequence[Text], random: Random) -> Draft:
    draft = Draft()
    classes: dict[str, list[Text]] = {}
    spans: dict[str, str] = {}
    for number, (low, high) in enumerate(_BINS):
        members = [text for text in texts if low <= len(text.tokens) <= high]
        span = f"{number} ({low}–{high} tokens)"
        if len(members) >= FEWEST_IN_A_CLASS:
            classes[str(number)] = members
            spans[str(number)] = span
        else:
            draft.dropped["in a bin too thin for three splits"] += len(members)
            draft.notes.append(f"Class {span} is left out: it has {counted(len(members), 'text')}.")
    if len(classes) < 2:
        raise ProbingError(
            f"Fewer than two length bins hold {FEWEST_IN_A_CLASS} texts. Use a larger or more varied corpus."
        )
    thinnest = min(classes, key=lambda label_name: len(classes[label_name]))
    draft.notes.append(f"The thinnest class is {spans[thinnest]}, with {len(classes[thinnest]):,} texts.")
    draft.groups = balance(classes, random)
    return draft

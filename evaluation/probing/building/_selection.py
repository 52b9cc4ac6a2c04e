"""The texts that any task may use: those of a usable length, each once."""

from collections import Counter
from collections.abc import Iterable, Sequence

from evaluation.probing.building._texts import Text
from evaluation.probing.building._tokenizer import is_address

_SHORTEST = 5
_LONGEST = 70
_OPENING_WORDS = 8


def select(texts: Iterable[Text]) -> tuple[list[Text], Counter[str]]:
    """The usable texts, and the number dropped for each reason. Of near-copies the first stays."""
    kept = []
    dropped: Counter[str] = Counter()
    fingerprints: set[str] = set()
    openings: set[str] = set()
    for text in texts:
        if len(text.tokens) < _SHORTEST:
            dropped[f"fewer than {_SHORTEST} tokens"] += 1
            continue
        if len(text.tokens) > _LONGEST:
            dropped[f"more than {_LONGEST} tokens"] += 1
            continue
        whole = fingerprint(text.tokens)
        if whole in fingerprints:
            dropped["the same words as an earlier text"] += 1
            continue
        # Retweets are cut short, and headlines are passed on with a remark or tags at the end.
        opening = _opening(text.tokens)
        if opening in openings:
            dropped[f"the same first {_OPENING_WORDS} words as an earlier text"] += 1
            continue
        kept.append(text)
        fingerprints.add(whole)
        if opening:
            openings.add(opening)
    return kept, dropped


def fingerprint(tokens: Sequence[str]) -> str:
    """Blind to case, punctuation, mentions and links, and to order, so no swap turns a text into another."""
    words = _words(tokens)
    if not words:  # a text of emoji or punctuation is known by those
        words = [token.casefold() for token in tokens if not is_address(token)]
    return " ".join(sorted(words))


def _opening(tokens: Sequence[str]) -> str:
    words = _words(tokens)
    return " ".join(words[:_OPENING_WORDS]) if len(words) >= _OPENING_WORDS else ""


def _words(tokens: Sequence[str]) -> list[str]:
    return [
        token.casefold().replace("’", "'")
        for token in tokens
        if any(map(str.isalnum, token)) and not is_address(token)
    ]

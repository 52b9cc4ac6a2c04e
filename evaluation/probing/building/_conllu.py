"""Texts from CoNLL-U, with their own tags and trees."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from annotate.reading.limits import MAX_TEXT
from evaluation.probing.building._texts import Text, tree_depth
from evaluation.probing.tasks import ProbingError
from tercet.base.text import counted, quote

_SIGN = re.compile(r"[0-9]+\t(?:[^\t]*\t){6}|# ?(?:sent_id|tweet_id|text) = ")
_OWN_ID = re.compile(r"#\s*(?:sent_id|tweet_id)\s*=\s*(\S{1,100})\s*")
_RANGE_OR_EMPTY_NODE = re.compile("[0-9]+[-.][0-9]+")
_NUMBER = re.compile("[0-9]{1,9}")


def looks_like_conllu(lines: Iterable[str]) -> bool:
    return any(map(_SIGN.match, lines))


def read_conllu(
    lines: Iterable[tuple[int, str]], *, name: str, notes: list[str]
) -> Iterator[tuple[int, Text]]:
    """Each text with the number of its first line. The id is the file's own, or empty."""
    broken: list[int] = []
    for filled, block in groupby(lines, key=lambda numbered: bool(numbered[1].strip())):
        own_id, start = "", 0
        words: list[list[str]] = []
        length = 0  # with a space after each word
        for number, line in block if filled else ():
            start = start or number
            if line.startswith("#"):
                own_id = match[1] if (match := _OWN_ID.fullmatch(line)) else own_id
            elif cells := _word(line, expected=len(words) + 1, where=f"{name}, line {number}"):
                words.append(cells)
                length += len(cells[1]) + 1
                if length > MAX_TEXT + 1:
                    raise ProbingError(
                        f"{name}, line {start}: This text is longer than the limit of {MAX_TEXT:,} characters. "
                        "Split it into sentences."
                    )
        if words:
            text = _text(own_id, words)
            if not text.depth and any(word[6] != "_" for word in words):
                broken.append(start)
            yield start, text
    if broken:
        notes.append(
            f"{name}: In {counted(len(broken), 'text')}, the first at line {broken[0]}, "
            "the heads make no tree: one is missing, out of range or part of a cycle."
        )


def _word(line: str, *, expected: int, where: str) -> list[str]:
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) < 10 or any(cells[10:]):
        raise ProbingError(
            f"{where}: This has {counted(len(cells), 'column')}, but CoNLL-U has 10, with tabs between them."
        )
    # The tree is over syntactic words, which these two kinds of line are not.
    if _RANGE_OR_EMPTY_NODE.fullmatch(cells[0]):
        return []
    if cells[0] != str(expected):
        advice = " Put an empty line between two texts." if cells[0] == "1" else ""
        raise ProbingError(
            f"{where}: Word {expected} should be next, but the ID is {quote(cells[0])}.{advice}"
        )
    if not cells[1]:
        raise ProbingError(f"{where}: The word's FORM is empty.")
    return [cell or "_" for cell in cells]


def _text(own_id: str, words: list[list[str]]) -> Text:
    _, forms, lemmas, tags, _, features, heads = list(zip(*words, strict=False))[:7]
    # A space would make two tokens of one word.
    tokens = tuple(sys.intern("_".join(form.split())) for form in forms)
    depth = tree_depth([int(head) if _NUMBER.fullmatch(head) else -1 for head in heads])
    text = Text(own_id, tokens, depth=depth, pieces=tuple(_pieces(words)))
    if set(tags) == {"_"}:
        return text
    inflections = map(_inflection, forms, lemmas, features)
    return text._replace(tags=tuple(map(sys.intern, tags)), inflections=tuple(map(sys.intern, inflections)))


def _pieces(words: list[list[str]]) -> Iterator[int]:
    """Latin letters only, because in Chinese, Japanese or Thai no word has a space after it."""
    for at, (first, second) in enumerate(pairwise(words)):
        if "SpaceAfter=No" in first[9] and (joined := first[1] + second[1]).isascii() and joined.isalpha():
            yield from (at, at + 1)


def _inflection(form: str, lemma: str, features: str) -> str:
    """Without features, an inflected word's last letter still tells "walks" from "walked" and "walking"."""
    if features != "_":
        return features
    return "" if lemma == "_" or form.lower() == lemma.lower() else form[-1].lower()

"""Texts from CoNLL-U, with their own tags and trees."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from annotate.reading.limits import MAX_TEXT
from evaluation.probing.building._texts import Text, tree_depth
from evaluation.probing.tasks import ProbingError
from tercet.base.text import counted, quote

_SIGN = re.compile(r"[0-9]+\t(?:[^\t]*\t){6}|# ?(?:sent_id|tweet_id|text) = ")
_OWN_ID = re.compile(r"#\s*(?:sent_id|tweet_id)\s*=\s*(\S{1,100})\s*")
_RANGE_OR_EMPTY_NODE = re.compile("[0-9]+[-.][0-9]+")
_NUMBER = re.compile("[0-9]{1,9}")


class _Word(NamedTuple):
    """The columns of a word's line that probing uses. An empty one holds "_"."""

    form: str
    lemma: str
    tag: str
    features: str
    head: str
    misc: str


class _Sentence(NamedTuple):
    first_line: int
    id: str  # empty where the file gives none
    words: list[_Word]


def looks_like_conllu(lines: Iterable[str]) -> bool:
    return any(map(_SIGN.match, lines))


def read_conllu(
    lines: Iterable[tuple[int, str]], *, name: str, notes: list[str]
) -> Iterator[tuple[int, Text]]:
    """Each text with the number of its first line. The id is the file's own, or empty."""
    broken: list[int] = []
    for is_filled, block in groupby(lines, key=lambda numbered: bool(numbered[1].strip())):
        if not is_filled:
            continue
        sentence = _sentence(block, name=name)
        if not sentence.words:
            continue
        text = _text(sentence)
        if not text.depth and any(word.head != "_" for word in sentence.words):
            broken.append(sentence.first_line)
        yield sentence.first_line, text
    if broken:
        notes.append(
            f"{name}: In {counted(len(broken), 'text')}, the first at line {broken[0]}, "
            "the heads make no tree: one is missing, out of range or part of a cycle."
        )


def _sentence(block: Iterable[tuple[int, str]], *, name: str) -> _Sentence:
    """What the lines between two empty ones hold."""
    first_line = 0
    own_id = ""
    words: list[_Word] = []
    length = 0  # with a space after each word
    for number, line in block:
        first_line = first_line or number
        if line.startswith("#"):
            if match := _OWN_ID.fullmatch(line):
                own_id = match[1]
            continue
        word = _word(line, expected=len(words) + 1, where=f"{name}, line {number}")
        if word is None:
            continue
        words.append(word)
        length += len(word.form) + 1
        if length > MAX_TEXT + 1:
            raise ProbingError(
                f"{name}, line {first_line}: This text is longer than the limit of {MAX_TEXT:,} characters. "
                "Split it into sentences."
            )
    return _Sentence(first_line, own_id, words)


def _word(line: str, *, expected: int, where: str) -> _Word | None:
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) < 10 or any(cells[10:]):
        raise ProbingError(
            f"{where}: This has {counted(len(cells), 'column')}, but CoNLL-U has 10, with tabs between them."
        )
    word_id, form, lemma, tag, _, features, head, _, _, misc = cells[:10]
    # The tree is over syntactic words, which these two kinds of line are not.
    if _RANGE_OR_EMPTY_NODE.fullmatch(word_id):
        return None
    if word_id != str(expected):
        advice = " Put an empty line between two texts." if word_id == "1" else ""
        raise ProbingError(
            f"{where}: Word {expected} should be next, but the ID is {quote(word_id)}.{advice}"
        )
    if not form:
        raise ProbingError(f"{where}: The word's FORM is empty.")
    return _Word(form, lemma or "_", tag or "_", features or "_", head or "_", misc or "_")


def _text(sentence: _Sentence) -> Text:
    words = sentence.words
    # A space would make two tokens of one word.
    tokens = tuple(sys.intern("_".join(word.form.split())) for word in words)
    heads = [int(word.head) if _NUMBER.fullmatch(word.head) else -1 for word in words]
    text = Text(sentence.id, tokens, depth=tree_depth(heads), pieces=tuple(_pieces(words)))
    if all(word.tag == "_" for word in words):
        return text
    return text._replace(
        tags=tuple(sys.intern(word.tag) for word in words),
        inflections=tuple(sys.intern(_inflection(word)) for word in words),
    )


def _pieces(words: list[_Word]) -> Iterator[int]:
    """Latin letters only, because in Chinese, Japanese or Thai no word has a space after it."""
    for index, (first, second) in enumerate(pairwise(words)):
        if "SpaceAfter=No" in first.misc:
            joined = first.form + second.form
            if joined.isascii() and joined.isalpha():
                yield from (index, index + 1)


def _inflection(word: _Word) -> str:
    """Without features, an inflected word's last letter still tells "walks" from "walked" and "walking"."""
    if word.features != "_":
        return word.features
    if word.lemma == "_" or word.form.lower() == word.lemma.lower():
        return ""
    return word.form[-1].lower()

"""Finding and checking the marked word of a Word-in-Context sentence. Offsets are code points, end exclusive."""

import re
import unicodedata
from typing import Any

from annotate.reading import cells
from annotate.reading.report import Refusal
from annotate.reading.table import is_empty
from tercet.base.text import fold, quote


def locate(text: str, word: str, start: Any, end: Any) -> tuple[int, int]:
    if is_empty(start) and is_empty(end):
        return _find(text, word.strip())
    first = _offset(start)
    last = _offset(end)
    if first is None or last is None:
        given = " and ".join(quote(cells.word(cell)) for cell in (start, end))
        raise Refusal(f"The offsets {given} must both be whole numbers, or both be empty.")
    if not first < last <= len(text):
        raise Refusal(f"The offsets {first} to {last} mark nothing in this text of {len(text)} characters.")
    marked = text[first:last]
    # A cut word is the sign of offsets that count bytes or UTF-16 units, start at 1, or include their end.
    shifted = fold(marked) != fold(word) and (_splits_word(text, first) or _splits_word(text, last))
    if marked != marked.strip() or shifted:
        raise Refusal(
            f"The offsets {first} to {last} mark {quote(marked)}, which is not a whole word. "
            "Count characters from 0, with the end just past the word."
        )
    return first, last


def doubt_about(text: str, word: str, start: int, end: int) -> str:
    """A form may be nothing like its lemma, so only the lemma itself standing elsewhere raises doubt."""
    marked = text[start:end]
    if fold(marked)[:1] != fold(word.strip())[:1] and _occurrences(text, word.strip()):
        return f"The offsets mark {quote(marked)}, though {quote(word)} is in the sentence."
    return ""


def _offset(cell: Any) -> int | None:
    number = re.fullmatch(r"([0-9]{1,6})(?:[.,]0+)?", cells.word(cell))
    return int(number[1]) if number else None


def _find(text: str, word: str) -> tuple[int, int]:
    found = _occurrences(text, word)
    if len(found) != 1:
        often = f"{len(found)} times" if found else "nowhere"
        raise Refusal(
            f"{quote(word)} occurs {often} in this text as a whole word. Give the offsets of the target."
        )
    return found[0]


def _occurrences(text: str, word: str) -> list[tuple[int, int]]:
    forms = "|".join({re.escape(unicodedata.normalize(form, word)) for form in ("NFC", "NFD")})
    spans = [match.span() for match in re.finditer(forms, text, re.IGNORECASE)]
    return [span for span in spans if not any(_splits_word(text, edge) for edge in span)]


def _splits_word(text: str, at: int) -> bool:
    """Only scripts with letter case are judged: the others join particles to words, or write no spaces."""
    if not 0 < at < len(text):
        return False
    before = text[at - 1]
    after = text[at]
    if _is_accent(after):
        return True
    return _has_case(after) and (_has_case(before) or _is_accent(before))


def _has_case(character: str) -> bool:
    return character.upper() != character.lower()


def _is_accent(character: str) -> bool:
    """A combining one, which belongs to the letter before it."""
    return "\u0300" <= character <= "\u036f"

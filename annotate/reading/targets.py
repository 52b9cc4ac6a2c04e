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
    numbers = [re.fullmatch(r"([0-9]{1,6})(?:[.,]0+)?", cells.word(cell)) for cell in (start, end)]
    if not (numbers[0] and numbers[1]):
        given = " and ".join(quote(cells.word(cell)) for cell in (start, end))
        raise Refusal(f"The offsets {given} must both be whole numbers, or both be empty.")
    first, last = int(numbers[0][1]), int(numbers[1][1])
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
    before, after = (character.upper() != character.lower() for character in text[at - 1 : at + 1])
    return "\u0300" <= text[at] <= "\u036f" or (after and (before or "\u0300" <= text[at - 1] <= "\u036f"))

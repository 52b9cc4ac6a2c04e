"""Comparing and counting in words. None of this ever rewrites a stored sentence."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")
_ACCENTS = re.compile("[\u0300-\u036f]+")


def fold(text: str) -> str:
    """Text without letter case and accents, for matching what people type."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def quote(text: str, *, limit: int = 60) -> str:
    """A user's text, short and free of control characters, for use inside a message."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:limit])
    ellipsis = "…" if len(text) > limit else ""
    return f'"{shown}{ellipsis}"'


def suggest(text: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists them."""
    by_fold = {fold(choice): choice for choice in choices}
    if not by_fold:
        return ""
    near = difflib.get_close_matches(fold(text[:100]), by_fold, n=1, cutoff=0.75)
    if near:
        return f"Did you mean {quote(by_fold[near[0]])}?"
    shown = list(by_fold.values())[:20]
    return f"There is: {', '.join(map(quote, shown))}."


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def number_in(text: str | None) -> int:
    """For a number from an address or a hidden field, where anything else is as good as none."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0


def counted(number: int, noun: str, plural: str = "") -> str:
    if number == 1:
        return f"{number} {noun}"
    plural = plural or f"{noun}s"
    return f"{number:,} {plural}"


def is_formula(cell: object) -> bool:
    """Whether a spreadsheet would run this cell of a CSV."""
    return isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)


def as_spreadsheet_text(text: str) -> str:
    return f"'{text}" if is_formula(text) else text

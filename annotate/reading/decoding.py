"""Turning a file's bytes into lines of text."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from annotate.reading.limits import MAX_LINE
from annotate.reading.report import Refusal
from tercet.base.text import quote

_OPTION = "--encoding NAME"
_SAMPLE_BYTES = 8_000_000
_LANGUAGES_BY_CODE_PAGE = {
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1251": "be bg mk ru uk",
    "cp1252": "af ca da de en es eu fi fr ga gl id is it ms nb nl nn no pt sv sw",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
}


def choose_encoding(path: Path, *, language: str, given: str) -> str:
    """Unicode, or the Windows code page of the language. Guessing more widely garbles small files."""
    if given:
        try:
            "".encode(given)
            return codecs.lookup(given).name
        except (LookupError, ValueError):
            raise Refusal(
                f"{quote(given)} is not an encoding. Try utf-8 or cp1250.", option=_OPTION
            ) from None
    code = language.partition("-")[0].lower()
    pages = [page for page, languages in _LANGUAGES_BY_CODE_PAGE.items() if code in languages.split()]
    # The threshold is out of reach because noisy text, which is our subject, looks like a wrong guess.
    matches = charset_normalizer.from_bytes(
        _sample(path), cp_isolation=["utf_8", "utf_16", *pages], threshold=1e9, preemptive_behaviour=False
    )
    if not matches:
        raise Refusal(
            "This is not Unicode text. Save it as UTF-8, or name its encoding "
            "(Excel uses cp1250 in Central Europe and cp1252 in Western Europe).",
            option=_OPTION,
        )
    unicode_if_any = min(matches, key=lambda match: match.encoding in pages)
    return codecs.lookup(unicode_if_any.encoding).name


def lines(path: Path, encoding: str) -> Iterator[str]:
    with _opened(path, encoding) as file:
        while line := file.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise Refusal(f"A line is longer than the limit of {MAX_LINE:,} characters.")
            yield line


def blocks(path: Path, encoding: str) -> Iterator[str]:
    with _opened(path, encoding) as file:
        while block := file.read(1 << 16):
            yield block


def whole_text(path: Path, encoding: str, *, limit: int = -1) -> str:
    with _opened(path, encoding) as file:
        return file.read(limit)


@contextmanager
def _opened(path: Path, encoding: str) -> Iterator[TextIO]:
    codec = "utf-8-sig" if encoding == "utf-8" else encoding  # which drops a byte-order mark
    try:
        with path.open(encoding=codec, newline="") as file:
            yield file
    except UnicodeError:
        raise Refusal(
            f"Part of this file is not {encoding} text. Name its encoding.", option=_OPTION
        ) from None


def _sample(path: Path) -> bytes:
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES) + file.readline(4 * MAX_LINE)
        is_whole_file = not file.read(1)
    if is_whole_file:
        return sample
    # Ending at a line break, on an even byte, cuts no character in two.
    return sample[: len(sample) // 2 * 2]

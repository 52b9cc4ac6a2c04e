"""The lines of a corpus, a task file or a vocabulary."""

import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from annotate.reading import decoding
from annotate.reading.allowance import Allowance, text_size, too_much
from annotate.reading.formats import unpack
from annotate.reading.limits import MAX_BYTES, MAX_LINE, TOO_LARGE
from annotate.reading.report import Refusal
from evaluation.probing.tasks import ProbingError

_GZIP = b"\x1f\x8b"
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"%PDF", b"{\\rtf")
# Unlike an import, probing holds every text in memory. So a gzipped file may grow less than an import's may.
_LEAST_ALLOWED = 20_000_000
_MOST_GROWTH = 25
_LINE_BYTES = 50  # what a line counts for besides its text


def numbered_lines(path: Path, *, name: str, language: str, encoding: str) -> Iterator[tuple[int, str]]:
    """A text file's lines, gzipped or not, without their endings."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            allowance = Allowance.of(path)
            is_gzipped = _opening(path).startswith(_GZIP)
            if is_gzipped:
                path = unpack(path, Path(scratch) / "unpacked", allowance)
            if _opening(path).startswith(_NOT_TEXT):
                raise Refusal("This is a workbook, a document or an archive. Save it as plain UTF-8 text.")
            if path.stat().st_size > MAX_BYTES:
                raise Refusal(TOO_LARGE)
            chosen = decoding.choose_encoding(path, language=language, given=encoding)
            if is_gzipped:
                _check_growth(decoding.lines(path, chosen), packed_size=allowance.size)
            lines = _ending_in_line_feeds(decoding.lines(path, chosen))
            for number, line in enumerate(lines, start=1):
                if "\0" in line:
                    raise ProbingError(
                        f"{name}, line {number}: This holds a NUL. Save it as plain UTF-8 text."
                    )
                # Files joined end to end keep their byte-order marks.
                yield number, line.removeprefix("\ufeff").rstrip("\r\n")
    except Refusal as refusal:
        option = f" Option: {refusal.problem.option}" if refusal.problem.option else ""
        raise ProbingError(f"{name}: {refusal.problem.text}{option}") from None
    except OSError as error:
        raise ProbingError(f"{name} cannot be read ({error.strerror}).") from None


def _check_growth(lines: Iterator[str], *, packed_size: int) -> None:
    allowed = max(_LEAST_ALLOWED, _MOST_GROWTH * packed_size)
    size = 0
    for line in lines:
        size += _LINE_BYTES + text_size(line)
        if size > allowed:
            raise too_much(f"unpacks to more than {allowed // 10**6:,} MB")


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)


def _ending_in_line_feeds(pieces: Iterator[str]) -> Iterator[str]:
    """A carriage return alone is text, as in tweets, unless there is no line feed, as in old Mac files."""
    held: list[str] = []
    length = 0  # of what is held
    has_line_feeds = False
    for piece in pieces:
        held.append(piece)
        length += len(piece)
        if piece.endswith("\n"):
            yield "".join(held)
            held = []
            length = 0
            has_line_feeds = True
        elif length > MAX_LINE:
            break
    if not has_line_feeds:
        yield from chain(held, pieces)
    elif length > MAX_LINE:
        raise Refusal("Some lines end in a carriage return alone. Save it with Unix or Windows line endings.")
    elif held:
        yield "".join(held)

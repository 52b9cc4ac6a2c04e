"""What a file may cost to read, given its size as it was sent.

Compression, dictionaries and shared strings let a small file stand for a vast one. So besides the fixed limits,
each file has an allowance that grows with its size. docs/files.md states the same figures.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from annotate.reading.limits import MAX_ROWS, TOO_MANY_ROWS
from annotate.reading.report import Refusal

# What a value counts for besides its text, and what a list or an object does besides its values.
VALUE_BYTES = 20
CONTAINER_BYTES = 80
ROWS_AT_ONCE = 4000  # the reader holds so many in memory, and hands them out as one batch

_HEADER_BYTES = "é".__sizeof__() - 1  # what Python keeps beside a text that is not ASCII
_ADVICE = "If it really holds that much, send it as a text file that is not compressed."


@dataclass(frozen=True)
class Allowance:
    """Each check raises a Refusal if the figure is too high for a file of `size` bytes."""

    size: int

    @classmethod
    def of(cls, path: Path) -> Self:
        return cls(path.stat().st_size)

    @property
    def at_once(self) -> int:
        """Bytes in the rows that are in memory together. They are copied a few times on their way."""
        return max(40_000_000, 25 * self.size)

    @property
    def whole(self) -> int:
        """Bytes of memory for a file that can only be read in one piece."""
        return max(200_000_000, 100 * self.size)

    @property
    def total(self) -> int:
        """Bytes in the whole file, unpacked."""
        return max(50_000_000, 200 * self.size)

    @property
    def rows(self) -> int:
        return min(max(100_000, self.size), MAX_ROWS)

    def check_at_once(self, size: int) -> None:
        if size > self.at_once:
            raise too_much(f"has rows that unpack to more than {_megabytes(self.at_once)} together")

    def check_whole(self, size: int) -> None:
        if size > self.whole:
            raise too_much(f"would take more than {_megabytes(self.whole)} of memory")

    def check_total(self, size: int) -> None:
        if size > self.total:
            raise too_much(f"unpacks to more than {_megabytes(self.total)}")

    def check_rows(self, rows: int) -> None:
        if rows > MAX_ROWS:
            raise Refusal(TOO_MANY_ROWS)
        if rows > self.rows:
            raise too_much(f"unpacks to more than {self.rows:,} rows")


def text_size(text: str) -> int:
    """Bytes in memory. One emoji makes every character of a text take four."""
    return len(text) if text.isascii() else text.__sizeof__() - _HEADER_BYTES


def too_much(what: str) -> Refusal:
    return Refusal(f"This file {what}, which is past the limit for a file of its size. {_ADVICE}")


def _megabytes(size: int) -> str:
    return f"{size // 10**6:,} MB"

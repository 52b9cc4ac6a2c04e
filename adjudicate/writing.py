"""Writing rows as a file."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from tercet.errors import TercetError
from tercet.text import counted

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def looks_like_formula(cell: object) -> bool:
    return isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)


def write_csv(
    file: BinaryIO,
    headings: Sequence[str],
    rows: Iterable[dict[str, Any]],
    *,
    exact: bool = False,
    bom: bool = True,
) -> int:
    """Returns how many cells were given an apostrophe so that no spreadsheet runs them as a formula."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig" if bom else "utf-8", newline="")
    writer = csv.writer(text)
    guarded = 0
    for cells in chain([list(headings)], ([row[heading] for heading in headings] for row in rows)):
        for place, cell in enumerate(cells):
            if not exact and looks_like_formula(cell):
                cells[place] = f"'{cell}"
                guarded += 1
        writer.writerow(cells)
    text.detach()
    return guarded


def guard_note(guarded: int) -> str:
    return (
        f"Guarded {counted(guarded, 'cell')} with an apostrophe, so that no spreadsheet runs a formula. "
        "--exact keeps every character."
    )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that appears whole or not at all."""
    if path.suffix.lower() != ".csv":
        raise TercetError(f"{path}: the name must end in .csv.")
    if not path.parent.is_dir():
        raise TercetError(f"{path}: there is no folder {path.parent}.")
    partial = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

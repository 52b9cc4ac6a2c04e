"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from annotate.reading.limits import MAX_BYTES, MAX_CELLS, TOO_LARGE
from annotate.reading.report import Refusal
from annotate.reading.table import HEADER_WITHIN, NoValue, Table, find_header, grid_table
from tercet.text import fold, quote, suggest

_OPTION = "--sheet NAME"
_INDEX_PARTS = ("workbook.xml", "_rels/workbook.xml.rels")
_VALUELESS = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?:[^>]* t="e"|(?![^>]* t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>)'
)


def read_workbook(path: Path, *, known: frozenset[str], sheet: str) -> Table:
    try:
        _check_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        name, header = _choose_sheet(book, known, sheet)
        grid = _grid(book.get_sheet_by_name(name), _valueless_cells(path, name))
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError):
        raise Refusal("This is not an .xlsx workbook, or it is damaged or has a password.") from None
    table = grid_table(lambda: iter(grid), header=header)
    table.notes.insert(0, f"The sheet is {quote(name)}.")
    return table


def _check_size(path: Path) -> None:
    """A sheet is held in memory as a full rectangle, however few of its cells are used."""
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise Refusal(TOO_LARGE)
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4000))
            if corner and _column_number(corner[1]) * int(corner[2]) > MAX_CELLS:
                reach = (corner[1] + corner[2]).decode()
                raise Refusal(
                    f"A sheet reaches to {reach}, past the limit of {MAX_CELLS:,} cells. Save it as CSV."
                )


def _choose_sheet(book: CalamineWorkbook, known: frozenset[str], wanted: str) -> tuple[str, int]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted:
        names = [sheet.name for sheet in sheets if fold(sheet.name) == fold(wanted)]
        if not names:
            advice = suggest(wanted, [sheet.name for sheet in sheets])
            raise Refusal(f"There is no sheet {quote(wanted)}. {advice}", option=_OPTION)
    else:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    headers = {name: find_header(_head(book.get_sheet_by_name(name)), known) for name in names}
    # A sheet of notes may happen to hold one of our words, but hardly two in a row.
    tables = [name for name, ((recognised, _), _) in headers.items() if recognised > 1]
    tables = tables or [name for name, ((_, filled), _) in headers.items() if filled]
    if not tables:
        raise Refusal("This file is empty.")
    if len(tables) > 1:
        raise Refusal(
            f"The sheets {' and '.join(map(quote, tables))} could each be meant. Say which.", option=_OPTION
        )
    return tables[0], headers[tables[0]][1]


def _head(sheet: CalamineSheet) -> Iterator[list[str]]:
    for row in sheet.to_python(skip_empty_area=False, nrows=HEADER_WITHIN):
        yield [str(cell) for cell in row]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _valueless_cells(path: Path, sheet: str) -> Iterator[tuple[int, int]]:
    """Errors, and formulas that were saved without their result. calamine reads both as empty."""
    with zipfile.ZipFile(path) as archive:
        book, links = (ElementTree.fromstring(archive.read(f"xl/{part}")) for part in _INDEX_PARTS)
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
        target = next(targets[value] for key, value in entry.items() if key.endswith("}id"))
        with archive.open(target[1:] if target.startswith("/") else f"xl/{target}") as part:
            rest = b""
            while block := part.read(1 << 22):
                rows, _, rest = (rest + block).rpartition(b"</row>")
                for letters, row in _VALUELESS.findall(rows):
                    yield int(row) - 1, _column_number(letters) - 1


def _grid(sheet: CalamineSheet, valueless: Iterator[tuple[int, int]]) -> list[list[Any]]:
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for row in grid:
        # Excel has only one kind of number.
        row[:] = [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]
    for top, left in valueless:
        if top < len(grid) and left < len(grid[top]):
            grid[top][left] = NoValue()
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        for row in grid[top : bottom + 1]:
            if left < len(row):
                row[left : right + 1] = [grid[top][left]] * len(row[left : right + 1])
    return grid

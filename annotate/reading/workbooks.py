"""Excel workbooks."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from annotate.reading.allowance import Allowance
from annotate.reading.report import Refusal
from annotate.reading.table import HEADER_WITHIN, NoValue, Table, find_header, grid_table
from annotate.reading.workbook_survey import Survey
from tercet.base.text import fold, quote, suggest

_OPTION = "--sheet NAME"
_DAMAGED = "This is not an .xlsx workbook, or it is damaged or has a password."
# zipfile raises RuntimeError for a password, and for a kind of compression that it does not know.
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    EOFError,
    LookupError,
    RuntimeError,
    ValueError,
)


def read_workbook(path: Path, *, known: frozenset[str], sheet: str, allowance: Allowance) -> Table:
    try:
        with zipfile.ZipFile(path) as archive, path.open("rb") as file:
            survey = Survey(archive, allowance)
            book = CalamineWorkbook.from_filelike(file)
            valueless = {name: survey.check_sheet(name) for name in _candidates(book, sheet)}
        sheets = {name: book.get_sheet_by_name(name) for name in valueless}
        name, header = _choose_sheet(sheets, known)
        grid = _grid(sheets[name], valueless[name])
    except _DAMAGE:
        raise Refusal(_DAMAGED) from None
    table = grid_table(lambda: iter(grid), header=header)
    table.notes.insert(0, f"The sheet is {quote(name)}.")
    return table


def _candidates(book: CalamineWorkbook, wanted: str) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if not wanted:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in sheets if fold(sheet.name) == fold(wanted)]
    if not names:
        advice = suggest(wanted, [sheet.name for sheet in sheets])
        raise Refusal(f"There is no sheet {quote(wanted)}. {advice}", option=_OPTION)
    return names


def _choose_sheet(sheets: dict[str, CalamineSheet], known: frozenset[str]) -> tuple[str, int]:
    """The sheet's name, and the index of its header row."""
    headers = {name: find_header(_head(sheet), known) for name, sheet in sheets.items()}
    # A sheet of notes may happen to hold one of our words, but hardly two in a row.
    tables = [name for name, header in headers.items() if header.score.recognised > 1]
    if not tables:
        tables = [name for name, header in headers.items() if header.score.filled]
    if not tables:
        raise Refusal("This file is empty.")
    if len(tables) > 1:
        raise Refusal(
            f"The sheets {' and '.join(map(quote, tables))} could each be meant. Say which.", option=_OPTION
        )
    return tables[0], headers[tables[0]].rows_above


def _head(sheet: CalamineSheet) -> Iterator[list[str]]:
    for row in sheet.to_python(skip_empty_area=False, nrows=HEADER_WITHIN):
        yield [str(cell) for cell in row]


def _grid(sheet: CalamineSheet, valueless: list[tuple[int, int]]) -> list[list[Any]]:
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for row in grid:
        # Excel has only one kind of number.
        row[:] = [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]
    for top, left in valueless:
        if top < len(grid) and left < len(grid[top]):
            grid[top][left] = NoValue()
    _fill_merged(grid, sheet)
    return grid


def _fill_merged(grid: list[list[Any]], sheet: CalamineSheet) -> None:
    width = len(grid[0]) if grid else 0
    unfilled = 2 * width * len(grid)  # only ranges that overlap many times can use this up
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        if left >= width:
            continue
        for row in grid[top : bottom + 1]:
            length = len(row[left : right + 1])
            row[left : right + 1] = [grid[top][left]] * length
            unfilled -= max(length, 1)
        if unfilled < 0:
            raise Refusal("Merged cells overlap in this sheet. Unmerge them, or save it as CSV.")

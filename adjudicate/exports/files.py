"""Writing a table as CSV, XLSX, JSON Lines or Parquet, a row at a time."""

import csv
import io
import json
import re
from collections.abc import Iterable
from itertools import islice
from typing import BinaryIO

from adjudicate.exports.rows import Row, Sheet
from tercet.base.text import is_formula
from tercet.errors import TercetError

ENDINGS = (".csv", ".xlsx", ".jsonl", ".parquet")
_XLSX_ROWS = 1_048_575
_XLSX_CELL = 32_767  # UTF-16 units
# XLSX writes a control character as _x000D_. A text that runs into such an escape would read back changed.
_XLSX_AMBIGUOUS = re.compile("_x[0-9a-fA-F]{4}(_x[0-9a-fA-F]{4}_|[\x00-\x08\x0b-\x1f\ufffe\uffff])")


def write_sheet(file: BinaryIO, sheet: Sheet, *, ending: str, exact: bool = False) -> int:
    """Returns how many cells were guarded against running as a formula, which only CSV needs."""
    if ending == ".csv":
        return write_csv(file, sheet, exact=exact)
    if ending == ".xlsx":
        _write_xlsx(file, sheet)
    elif ending == ".jsonl":
        rows = ({heading: row[heading] for heading in sheet.columns} for row in sheet.rows)
        write_json_lines(file, rows)
    else:
        write_parquet(file, sheet)
    return 0


def write_csv(file: BinaryIO, sheet: Sheet, *, exact: bool = False, bom: bool = True) -> int:
    text = io.TextIOWrapper(file, encoding="utf-8-sig" if bom else "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(
        f"'{heading}" if not exact and is_formula(heading) else heading for heading in sheet.columns
    )
    guarded = 0
    for row in sheet.rows:
        formulas = [] if exact else [heading for heading, cell in row.items() if is_formula(cell)]
        for heading in formulas:
            guarded += 1
            row[heading] = f"'{row[heading]}"
            for offset in sheet.offsets.get(heading, ()):
                row[offset] += 1
        writer.writerow([row[heading] for heading in sheet.columns])
    text.detach()
    return guarded


def write_json_lines(file: BinaryIO, rows: Iterable[Row]) -> None:
    for row in rows:
        line = json.dumps(row, ensure_ascii=False)
        # JSON allows these three unescaped, but many readers of lines break at them.
        line = line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
        file.write(line.encode() + b"\n")


def write_parquet(file: BinaryIO, sheet: Sheet) -> int:
    """Returns the table's size in memory."""
    import pyarrow as pa  # it would add 60 MB to every process
    import pyarrow.parquet as pq

    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    schema = pa.schema({heading: types[kind] for heading, kind in sheet.columns.items()})
    rows = iter(sheet.rows)
    size = 0
    with pq.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, 10_000)):
            table = pa.Table.from_pylist(batch, schema)
            writer.write_table(table)
            size += table.nbytes
    return size


def _write_xlsx(file: BinaryIO, sheet: Sheet) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        page = book.add_worksheet()
        as_text = book.add_format({"num_format": "@"})
        page.freeze_panes(1, 0)
        page.set_column(0, len(sheet.columns) - 1, 24, as_text)
        for column, heading in enumerate(sheet.columns):
            page.write_string(0, column, heading, as_text)
        for number, row in enumerate(sheet.rows, 1):
            if number > _XLSX_ROWS:
                raise TercetError(f"A workbook holds {_XLSX_ROWS:,} rows at most. Export as CSV or Parquet.")
            for column, heading in enumerate(sheet.columns):
                text = "" if row[heading] is None else str(row[heading])
                if _XLSX_AMBIGUOUS.search(text) or len(text.encode("utf-16-le")) > 2 * _XLSX_CELL:
                    where = f'Row {number + 1}, column "{heading}"'
                    raise TercetError(
                        f"{where}: XLSX cannot hold this text unchanged. Export as JSON Lines or Parquet."
                    )
                page.write_string(number, column, text, as_text)

"""CSV and TSV."""

import csv
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from annotate.reading.decoding import lines
from annotate.reading.limits import MAX_LINE, MAX_ROW, MAX_ROWS
from annotate.reading.report import Refusal
from annotate.reading.table import HEADER_WITHIN, HeaderScore, Table, find_header, grid_table

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


def read_delimited(path: Path, *, encoding: str, known: frozenset[str], literal_quotes: bool) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    head = [line[:20_000] for line in islice(lines(path, encoding), HEADER_WITHIN)]
    if head and "\0" in head[0]:
        raise Refusal(
            "This is not a text file, or it is UTF-16 with no byte-order mark.", option="--encoding NAME"
        )

    scores = {separator: _score_with(separator, head, known) for separator in _SEPARATORS}
    separator = max(scores, key=lambda candidate: scores[candidate])
    if separator == "\t" and not literal_quotes:
        literal_quotes = not _is_quoted(path, encoding, width=scores[separator].filled)
    grid = partial(_grid, path, encoding, separator, literal_quotes)
    # A title may span lines, so the header is found again among whole rows.
    header = find_header(grid(), known).rows_above
    table = grid_table(grid, header=header)
    titles = next(islice(grid(), header, None), [])
    if len(titles) > 1 and all(title.startswith(" ") for title in titles[1:]):
        table = grid_table(partial(grid, spaced=True), header=header)
        table.notes.append("Spaces after a separator are not part of the text, as the header has them too.")
    table.within_limit = _line_breaks(path) < MAX_ROWS
    table.notes.insert(0, f"Cells are separated by {_SEPARATORS[separator]}.")
    if literal_quotes:
        table.notes.append("Quotation marks are part of the text.")
    elif separator == "\t":
        table.notes.append("Quotation marks around a whole cell are not part of its text.")
    return table


def _score_with(separator: str, head: list[str], known: frozenset[str]) -> HeaderScore:
    """How good a header the file's first lines have, if this is their separator."""
    rows = (next(csv.reader([line], delimiter=separator)) for line in head)
    return find_header(rows, known).score


def _line_breaks(path: Path) -> int:
    count = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            count += block.count(b"\n") + block.count(b"\r")
    return count


def _grid(
    path: Path, encoding: str, separator: str, literal_quotes: bool, spaced: bool = False
) -> Iterator[list[str]]:
    row = 0
    length = 0  # of the row that is being read

    def counted_lines() -> Iterator[str]:
        nonlocal length
        for line in lines(path, encoding):
            length += len(line)
            if length > MAX_ROW:
                raise Refusal(f"This row is longer than the limit of {MAX_ROW:,} characters.", row=row + 1)
            yield line

    reader = csv.reader(
        counted_lines(),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if literal_quotes else csv.QUOTE_MINIMAL,
        skipinitialspace=spaced,
        strict=True,
    )
    try:
        for cells in reader:
            row += 1
            length = 0
            yield cells
    except csv.Error:
        raise Refusal(
            "A cell opens with a quotation mark that does not close at the cell's end. "
            'Put the whole cell in quotes and double each " inside it, or say that quotes are text.',
            row=row + 1,
            option="--literal-quotes",
        ) from None


def _is_quoted(path: Path, encoding: str, width: int) -> bool:
    """Whether a TSV quotes its cells, as Excel and pandas do, or has stray quotes, as corpora do."""
    try:
        spans_rows = False
        for cells in _grid(path, encoding, "\t", literal_quotes=False):
            spans_rows = spans_rows or any("\t" in cell for cell in cells)
    except Refusal:
        return False
    if not spans_rows:
        return True
    # Two stray quotes can pair up and swallow the cells between them. If so, every line is a whole row.
    unquoted_lines = _grid(path, encoding, "\t", literal_quotes=True)
    return any(len(cells) not in (0, 1, width) for cells in unquoted_lines)

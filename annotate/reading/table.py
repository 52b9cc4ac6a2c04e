"""What every file format is read into: numbered rows of named cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from annotate.reading.limits import MAX_COLUMNS, MAX_ROWS, TOO_MANY_COLUMNS, TOO_MANY_ROWS
from annotate.reading.names import plain
from annotate.reading.report import Problem, Refusal

HEADER_WITHIN = 50  # rows
_SAMPLE_SIZE = 300

# One row of a user's file, by heading. It may hold whatever its format can.
Cells = dict[str, Any]
# A row's number and its cells. One that could not be split into cells carries the reason in their place.
Row = tuple[int, Cells | Refusal]
# Each column's first cells that are not empty, by heading.
Samples = dict[str, list[Any]]


class HeaderScore(NamedTuple):
    """How much a row looks like a header. Equal cells count once."""

    recognised: int  # cells that are headings which we know
    filled: int  # cells that are not empty


class Header(NamedTuple):
    score: HeaderScore
    rows_above: int


@dataclass
class Table:
    rows: Callable[[], Iterator[Row]]
    notes: list[str] = field(default_factory=list)
    headings: Sequence[str] = ()
    within_limit: bool = False  # known without reading to have the headings above and not too many rows
    warnings: list[Problem] = field(default_factory=list)


class NoValue:
    """A workbook's cell that is not empty and yet says nothing."""

    def __str__(self) -> str:
        return "an error, or a formula saved without its result"


def is_empty(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell or cell.isspace()
    return cell is None or cell == [] or cell != cell  # NaN is how pandas leaves a cell empty


def sample_columns(table: Table) -> Samples:
    """Each column with its first values. It may read the whole file, as a column can begin anywhere."""
    samples: Samples = {heading: [] for heading in table.headings}
    full: set[str] = set()
    for count, (_, cells) in enumerate(table.rows(), 1):
        if count > MAX_ROWS:
            raise Refusal(TOO_MANY_ROWS)
        if table.within_limit and len(full) == len(samples):
            break
        if isinstance(cells, Refusal) or cells.keys() <= full:
            continue
        for column, cell in cells.items():
            values = samples.setdefault(column, [])
            if len(values) == _SAMPLE_SIZE:
                full.add(column)
            elif not is_empty(cell):
                values.append(cell)
        if len(samples) > MAX_COLUMNS:
            raise Refusal(TOO_MANY_COLUMNS)
    return samples


def find_header(grid: Iterable[Sequence[str]], known: frozenset[str]) -> Header:
    """The first row with the most known headings, or with none the fullest. Titles and notes may stand above it."""
    scores = [_header_score(set(cells), known) for cells in islice(grid, HEADER_WITHIN)]
    if not scores:
        return Header(HeaderScore(0, 0), 0)
    recognised = [score.recognised for score in scores]
    index = recognised.index(max(recognised)) if any(recognised) else scores.index(max(scores))
    return Header(scores[index], index)


def _header_score(cells: set[str], known: frozenset[str]) -> HeaderScore:
    spellings = {plain(cell[:100]) for cell in cells}
    filled = [cell for cell in cells if cell.strip()]
    return HeaderScore(recognised=len(spellings & known), filled=len(filled))


def grid_table(grid: Callable[[], Iterator[Sequence[Any]]], *, header: int) -> Table:
    """A table from rows of cells. Rows are numbered as a spreadsheet shows them."""
    titles = next(islice(grid(), header, None), [])
    headings = _unique_headings([str(title) for title in titles])

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(islice(grid(), header + 1, None), header + 2):
            if all(map(is_empty, cells)) or cells == titles:
                continue
            if len(cells) <= len(headings) or all(map(is_empty, cells[len(headings) :])):
                yield number, dict(zip(headings, cells, strict=False))
            else:
                cause = f"This row has {len(cells)} cells and the header has {len(headings)}."
                yield number, Refusal(f"{cause} A text that holds the separator needs quotes around it.")

    notes = [f"The header is in row {header + 1}."] if header else []
    return Table(rows, notes, headings)


def _unique_headings(titles: Sequence[str]) -> list[str]:
    if len(titles) > MAX_COLUMNS:
        raise Refusal(TOO_MANY_COLUMNS)
    headings: list[str] = []
    for number, title in enumerate(titles, 1):
        base = title.strip() or f"(column {number})"
        heading = base
        copy = 1
        while heading in headings:
            copy += 1
            heading = f"{base} ({copy})"
        headings.append(heading)
    return headings

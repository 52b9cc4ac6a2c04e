"""Holding the rows of any format to their file's allowance, as they are read."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from annotate.reading.allowance import CONTAINER_BYTES, ROWS_AT_ONCE, VALUE_BYTES, Allowance, text_size
from annotate.reading.limits import MAX_DEPTH, TOO_DEEP
from annotate.reading.report import Refusal
from annotate.reading.table import Row, Table


def metered(table: Table, allowance: Allowance) -> Table:
    """The same table, which raises a Refusal at the row that takes it past the allowance."""
    is_sound = False  # once one pass has found it so, the next need not look

    def rows() -> Iterator[Row]:
        return table.rows() if is_sound else checked_rows()

    def checked_rows() -> Iterator[Row]:
        nonlocal is_sound
        most_rows = allowance.rows
        most_at_once = allowance.at_once
        total = 0
        at_once = 0
        has_deep_rows = False
        for count, (number, cells) in enumerate(table.rows(), 1):
            if not isinstance(cells, Refusal):
                try:
                    at_once += _size(cells.values(), depth=1)
                except Refusal as refusal:
                    cells = refusal
                    has_deep_rows = True
            if count > most_rows or at_once > most_at_once or count % ROWS_AT_ONCE == 0:
                total += at_once
                allowance.check_rows(count)
                allowance.check_at_once(at_once)
                allowance.check_total(total)
                at_once = 0
            yield number, cells
        allowance.check_total(total + at_once)
        is_sound = not has_deep_rows

    # Without `within_limit`, the first pass reads to the end, so a refusal comes before the slower work.
    return replace(table, rows=rows, within_limit=False)


def _size(values: Collection[Any], *, depth: int) -> int:
    if depth > MAX_DEPTH:
        raise Refusal(TOO_DEEP)
    size = VALUE_BYTES * len(values)
    for value in values:
        kind = type(value)
        if kind is str:
            size += len(value) if value.isascii() else text_size(value)  # spares most texts a call
        elif kind is list or kind is tuple:
            size += CONTAINER_BYTES + _size(value, depth=depth + 1)
        elif kind is dict:
            size += CONTAINER_BYTES + sum(map(len, value)) + _size(value.values(), depth=depth + 1)
        elif kind is bytes:
            size += 4 * len(value)  # they are stored as their escapes
    return size

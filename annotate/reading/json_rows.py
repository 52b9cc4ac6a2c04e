"""JSON Lines."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annotate.reading.decoding import lines
from annotate.reading.report import Refusal
from annotate.reading.table import Row, Table
from tercet.text import quote


def read_json_lines(path: Path, *, encoding: str) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines(path, encoding), 1):
            if text := line.strip().removeprefix("\ufeff"):
                yield number, _parse(text)

    return Table(rows, ["Each line is a JSON object."])


def _parse(line: str) -> dict[str, Any] | Refusal:
    try:
        value = _DECODER.decode(line)
    except Refusal as refusal:
        return refusal
    except (ValueError, RecursionError) as error:
        return Refusal(f"This line is not JSON ({getattr(error, 'msg', 'a value is too large')}).")
    return value if isinstance(value, dict) else Refusal("This line is JSON, but not an object in { }.")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    cells = dict(pairs)
    if len(cells) < len(pairs):
        keys = [key for key, _ in pairs]
        raise Refusal(f"The key {quote(next(key for key in keys if keys.count(key) > 1))} is given twice.")
    return cells


def _number(text: str) -> float | str:
    return number if math.isfinite(number := float(text)) else text


# pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_float=_number,
    parse_constant=lambda name: None if name == "NaN" else name,
)

"""JSON and JSON Lines. People give either ending to either, so the content decides."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from annotate.reading.allowance import Allowance, text_size
from annotate.reading.decoding import blocks, lines, whole_text
from annotate.reading.label_studio import is_label_studio, vote_rows
from annotate.reading.limits import MAX_JSON_BYTES, TOO_DEEP
from annotate.reading.report import Refusal
from annotate.reading.table import Row, Table
from tercet.base.text import quote

# About how many bytes Python needs for what each of these characters opens.
_BYTES_AFTER = {"{": 150, "[": 80, ",": 60}


def read_json(
    path: Path, *, encoding: str, expect_lines: bool, is_label: Callable[[str], bool], allowance: Allowance
) -> Table:
    rows: Callable[[], Iterator[Row]]
    if _is_one_document(path, encoding, expect_lines):
        rows = partial(_document_rows, _document(path, encoding, allowance))
        note = "Each entry of the JSON list is a row."
    else:
        rows = partial(_line_rows, path, encoding)
        note = "Each line is a JSON object."
    if any(is_label_studio(cells) for _, cells in islice(rows(), 1)):
        return Table(lambda: vote_rows(rows(), is_label), ["This is an export from Label Studio."])
    return Table(rows, [note])


def _is_one_document(path: Path, encoding: str, expect_lines: bool) -> bool:
    head = [line.strip() for line in whole_text(path, encoding, limit=100_000).split("\n") if line.strip()]
    if not head or head[0].startswith("["):
        return bool(head)
    return not expect_lines and (len(head) == 1 or not head[0].endswith("}"))


def _line_rows(path: Path, encoding: str) -> Iterator[Row]:
    for number, line in enumerate(lines(path, encoding), 1):
        if text := line.strip().removeprefix("\ufeff"):
            try:
                yield number, _as_row(_DECODER.decode(text))
            except Refusal as refusal:
                yield number, refusal
            except RecursionError:
                yield number, Refusal(TOO_DEEP)
            except ValueError as error:
                yield (
                    number,
                    Refusal(f"This line is not JSON ({getattr(error, 'msg', 'a value is too large')})."),
                )


def _document_rows(document: Any) -> Iterator[Row]:
    return enumerate(map(_as_row, _items(document)), 1)


def _document(path: Path, encoding: str, allowance: Allowance) -> Any:
    if path.stat().st_size > MAX_JSON_BYTES:
        raise Refusal(
            f"One JSON document may be {MAX_JSON_BYTES // 10**6} MB at most. Save it as JSON Lines."
        )
    allowance.check_whole(memory_to_parse(blocks(path, encoding)))
    try:
        return _DECODER.decode(whole_text(path, encoding))
    except json.JSONDecodeError as error:
        raise Refusal(
            f"This is not JSON at line {error.lineno}, character {error.colno} ({error.msg})."
        ) from None
    except RecursionError:
        raise Refusal(TOO_DEEP) from None
    except ValueError:
        raise Refusal("This JSON holds a value that is too large.") from None


def memory_to_parse(pieces: Iterable[str]) -> int:
    """About how many bytes a JSON document takes, as one text and as the values that are made of it."""
    length = 0
    widest = 1  # one wide character widens the whole text
    values = 0
    for piece in filter(None, pieces):
        length += len(piece)
        widest = max(widest, min(text_size(piece) // len(piece), 4))
        has_escaped_emoji = "\\ud" in piece or "\\uD" in piece
        values += 4 * len(piece) if has_escaped_emoji else text_size(piece)
        values += sum(size * piece.count(mark) for mark, size in _BYTES_AFTER.items())
    return widest * length + values


def _items(document: Any) -> Iterable[Any]:
    """A list, an object around one list, or pandas' object of columns."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if is_label_studio(document):
        return [document]
    if document.keys() - {"index"} == {"columns", "data"} and _are_lists(
        document["columns"], document["data"]
    ):
        columns = list(map(str, document["columns"]))
        return (dict(zip(columns, row, strict=False)) if _are_lists(row) else row for row in document["data"])
    lists = {key: v for key, v in document.items() if isinstance(v, list) and v and isinstance(v[0], dict)}
    if len(lists) > 1:
        raise Refusal(
            f"There are several lists: {', '.join(map(quote, lists))}. Save each as a file of its own."
        )
    if lists:
        return next(iter(lists.values()))
    if values and all(isinstance(column, dict) and column.keys() == values[0].keys() for column in values):
        if all(index.isdigit() for index in values[0]):
            return ({key: column[index] for key, column in document.items()} for index in values[0])
        return ({"id": key, **item} for key, item in document.items())
    if values and all(isinstance(column, list) and len(column) == len(values[0]) for column in values):
        return (dict(zip(document, row, strict=True)) for row in zip(*values, strict=True))
    return [document]


def _are_lists(*values: Any) -> bool:
    return all(isinstance(value, list) for value in values)


def _as_row(value: Any) -> dict[str, Any] | Refusal:
    return value if isinstance(value, dict) else Refusal("This line is JSON, but not an object in { }.")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    cells = dict(pairs)
    if len(cells) < len(pairs):
        twice = next(key for key, times in Counter(key for key, _ in pairs).items() if times > 1)
        raise Refusal(f"The key {quote(twice)} is given twice.")
    return cells


def _number(text: str) -> float | str:
    return number if math.isfinite(number := float(text)) else text


# pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_float=_number,
    parse_constant=lambda name: None if name == "NaN" else name,
)

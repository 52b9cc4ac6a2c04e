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
from annotate.reading.table import Cells, Row, Table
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
    start = whole_text(path, encoding, limit=100_000)
    head = [line.strip() for line in start.split("\n") if line.strip()]
    if not head:
        return False
    if head[0].startswith("["):
        return True
    if expect_lines:
        return False
    return len(head) == 1 or not head[0].endswith("}")


def _line_rows(path: Path, encoding: str) -> Iterator[Row]:
    for number, line in enumerate(lines(path, encoding), 1):
        text = line.strip().removeprefix("\ufeff")
        if not text:
            continue
        try:
            yield number, _as_row(_DECODER.decode(text))
        except Refusal as refusal:
            yield number, refusal
        except RecursionError:
            yield number, Refusal(TOO_DEEP)
        except ValueError as error:
            cause = getattr(error, "msg", "a value is too large")
            yield number, Refusal(f"This line is not JSON ({cause}).")


def _document_rows(document: Any) -> Iterator[Row]:
    return enumerate(map(_as_row, _row_values(document)), 1)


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


def _row_values(document: Any) -> Iterable[Any]:
    """The rows of a list, of an object around one list, or of any of the objects that pandas writes."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or is_label_studio(document):
        return [document]
    has_split_keys = document.keys() - {"index"} == {"columns", "data"}
    if has_split_keys and _are_lists(document["columns"], document["data"]):
        return _under_headings(document["columns"], document["data"])
    lists = [key for key, value in document.items() if _is_list_of_objects(value)]
    if len(lists) > 1:
        raise Refusal(
            f"There are several lists: {', '.join(map(quote, lists))}. Save each as a file of its own."
        )
    if lists:
        return document[lists[0]]
    values = list(document.values())
    if not values:
        return [document]
    first = values[0]
    if all(isinstance(value, dict) and value.keys() == first.keys() for value in values):
        if all(index.isdigit() for index in first):  # each value is a column, by row number
            return ({heading: column[index] for heading, column in document.items()} for index in first)
        return ({"id": key, **cells} for key, cells in document.items())
    if all(isinstance(value, list) and len(value) == len(first) for value in values):  # each is a column
        return (dict(zip(document, row, strict=True)) for row in zip(*values, strict=True))
    return [document]


def _under_headings(columns: list[Any], rows: list[Any]) -> Iterator[Any]:
    headings = [str(column) for column in columns]
    for row in rows:
        yield dict(zip(headings, row, strict=False)) if isinstance(row, list) else row


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 0 and isinstance(value[0], dict)


def _are_lists(*values: Any) -> bool:
    return all(isinstance(value, list) for value in values)


def _as_row(value: Any) -> Cells | Refusal:
    return value if isinstance(value, dict) else Refusal("This line is JSON, but not an object in { }.")


def _object(pairs: list[tuple[str, Any]]) -> Cells:
    cells = dict(pairs)
    if len(cells) < len(pairs):
        counts = Counter(key for key, _ in pairs)
        twice = next(key for key, times in counts.items() if times > 1)
        raise Refusal(f"The key {quote(twice)} is given twice.")
    return cells


def _number(text: str) -> float | str:
    number = float(text)
    return number if math.isfinite(number) else text


# pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_float=_number,
    parse_constant=lambda name: None if name == "NaN" else name,
)

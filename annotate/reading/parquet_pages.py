"""The headers of a Parquet file's pages.

They alone say how much memory a page unpacks to: pyarrow obeys them, but shows only the sums in the file's
footer, which need not be true. They are Thrift structs in its compact protocol, with the field numbers of
parquet.thrift in the format's specification.
"""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

# Fields of a page's header.
_PAGE_TYPE = (1,)
_UNPACKED_SIZE = (2,)
_PACKED_SIZE = (3,)

_DICTIONARY_PAGE = 2
_DELTA_BYTE_ARRAY = 7
# By the type of a page: the field that holds its details, and the field of those that holds its encoding.
_DETAILS = {0: (5, 2), _DICTIONARY_PAGE: (7, 2), 3: (8, 4)}

_BOOLEANS = (1, 2)
_INTEGERS = (4, 5, 6)
_BINARY = 8
_STRUCT = 12
_DEEPEST = 5

_Fields = dict[tuple[int, ...], int]  # each integer, by the field numbers that lead to it


class Page(NamedTuple):
    start: int  # of its content, in the file
    packed: int
    unpacked: int
    values: int
    is_dictionary: bool
    shares_prefixes: bool  # each text may repeat the one before it, at no cost


def pages(file: BinaryIO, *, start: int, end: int, values: int) -> Iterator[Page]:
    """Those of one column in one row group. Raises ValueError if they are damaged."""
    while start < end and values > 0:
        file.seek(start)
        fields: _Fields = {}
        _read_struct(file, fields, ())
        kind = fields.get(_PAGE_TYPE, -1)
        details, encoding = _DETAILS.get(kind, (0, 0))
        page = Page(
            start=file.tell(),
            packed=fields.get(_PACKED_SIZE, -1),
            unpacked=fields.get(_UNPACKED_SIZE, -1),
            values=fields.get((details, 1), 0),
            is_dictionary=kind == _DICTIONARY_PAGE,
            shares_prefixes=fields.get((details, encoding)) == _DELTA_BYTE_ARRAY,
        )
        if min(page.packed, page.unpacked, page.values) < 0:
            raise ValueError("a page has no size")
        yield page
        start = page.start + page.packed
        if not page.is_dictionary:
            values -= page.values


def _read_struct(file: BinaryIO, fields: _Fields, path: tuple[int, ...]) -> None:
    number = 0
    while head := _byte(file):
        step, kind = divmod(head, 16)
        number = number + step if step else _signed(file)
        if kind in _INTEGERS:
            fields[*path, number] = _signed(file)
        elif kind == _BINARY:
            file.seek(_unsigned(file), 1)
        elif kind == _STRUCT and len(path) < _DEEPEST:
            _read_struct(file, fields, (*path, number))
        elif kind not in _BOOLEANS:
            raise ValueError("no page header has such a field")


def _signed(file: BinaryIO) -> int:
    half, is_negative = divmod(_unsigned(file), 2)
    return -half - 1 if is_negative else half


def _unsigned(file: BinaryIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        has_more, bits = divmod(_byte(file), 128)
        number += bits << shift
        if not has_more:
            return number
    raise ValueError("a number does not end")


def _byte(file: BinaryIO) -> int:
    byte = file.read(1)
    if not byte:
        raise ValueError("the file ends in a page header")
    return byte[0]

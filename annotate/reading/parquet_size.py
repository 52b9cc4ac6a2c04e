"""How large a Parquet file can turn out to be, worked out before pyarrow decodes any of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from annotate.reading.allowance import VALUE_BYTES, Allowance
from annotate.reading.limits import MAX_BYTES, MAX_DEPTH, TOO_DEEP, TOO_LARGE
from annotate.reading.parquet_pages import Page, pages
from annotate.reading.report import Refusal

_BATCH_ROWS = 1000
_BATCH_BYTES = 20_000_000
# pyarrow reads this far past the end of a column, as an old writer gave its size too low.
_OVERRUN = 100


class _Chunk(NamedTuple):
    """Upper bounds for one column in one row group, in bytes."""

    unpacked: int = 0  # all its pages
    values: int = 0  # a count, which takes in nulls and the entries of lists
    open_pages: int = 0  # those that are in memory together
    each_row: int = 0  # for a column without lists
    all_lists: int = 0  # for a column of lists, all of whose entries may be in one row


def safe_batch_size(path: Path, file: pq.ParquetFile, allowance: Allowance) -> int:
    """How many rows can be decoded at a time. Raises a Refusal if the file is past its allowance."""
    reserved = sum(_reserved(field.type, depth=1) for field in file.schema_arrow)
    unpacked = 0
    values = 0
    largest_row = 1
    lists_by_group = []
    with path.open("rb") as source:
        for group in map(file.metadata.row_group, range(file.metadata.num_row_groups)):
            chunks = [
                _measure(source, group.column(index), file.schema.column(index), allowance)
                for index in range(group.num_columns)
            ]
            unpacked += sum(chunk.unpacked for chunk in chunks)
            values += sum(chunk.values for chunk in chunks)
            if unpacked > MAX_BYTES:
                raise Refusal(TOO_LARGE)
            allowance.check_total(unpacked + VALUE_BYTES * values)
            allowance.check_whole(2 * sum(chunk.open_pages for chunk in chunks))
            largest_row = max(largest_row, reserved + sum(chunk.each_row for chunk in chunks))
            lists_by_group.append((group.num_rows, sum(chunk.all_lists for chunk in chunks)))
    allowance.check_at_once(largest_row)
    rows_that_fit = max(_BATCH_BYTES // largest_row, 1)
    batch_size = min(rows_that_fit, _BATCH_ROWS)
    # pyarrow's buffers double as they grow.
    allowance.check_whole(2 * _most_in_a_batch(lists_by_group, batch_size))
    return batch_size


def _measure(
    source: BinaryIO, stored: pq.ColumnChunkMetaData, column: pq.ColumnSchema, allowance: Allowance
) -> _Chunk:
    start = stored.data_page_offset
    if stored.has_dictionary_page and 0 < stored.dictionary_page_offset < start:
        start = stored.dictionary_page_offset
    end = start + stored.total_compressed_size + _OVERRUN
    found = list(pages(source, start=start, end=end, values=stored.num_values))
    dictionaries = [page for page in found if page.is_dictionary]
    data = [page for page in found if not page.is_dictionary]
    if not data:
        return _Chunk()
    unpacked = sum(page.unpacked for page in found)
    values = sum(page.values for page in data)
    # A dictionary is held both as it was read and decoded.
    open_pages = max(page.unpacked for page in data)
    open_pages += sum(2 * page.unpacked + VALUE_BYTES * page.values for page in dictionaries)
    allowance.check_whole(2 * open_pages)
    # The longest value that can be repeated without taking room in a page.
    repeatable = max(column.length or 0, 0)
    if column.physical_type == "BYTE_ARRAY":
        lengths = [_longest_entry(source, page, stored.compression) for page in dictionaries]
        lengths += [page.unpacked for page in data if page.shares_prefixes]
        repeatable = max(lengths, default=0)
    if column.max_repetition_level:
        each_entry = VALUE_BYTES * column.max_repetition_level + repeatable
        return _Chunk(unpacked, values, open_pages, all_lists=unpacked + values * each_entry)
    average = max(page.unpacked // max(page.values, 1) for page in data)
    return _Chunk(unpacked, values, open_pages, each_row=max(repeatable, average))


def _longest_entry(source: BinaryIO, dictionary: Page, compression: str) -> int:
    """Each text of a dictionary has its length in the four bytes before it."""
    source.seek(dictionary.start)
    content = source.read(dictionary.packed)
    if compression != "UNCOMPRESSED":
        codec = "lz4_raw" if compression == "LZ4" else compression
        try:
            content = pa.decompress(content, dictionary.unpacked, codec=codec, asbytes=True)
        except (pa.ArrowException, OSError, ValueError):
            return dictionary.unpacked  # such as Hadoop's own LZ4
    longest = 0
    offset = 0
    for _ in range(dictionary.values):
        length = int.from_bytes(content[offset : offset + 4], "little")
        offset += 4 + length
        if length > longest:
            longest = length
    return longest


def _reserved(kind: pa.DataType, *, depth: int) -> int:
    """Bytes that one value takes even as a null, which for a list of a fixed size is all of them."""
    if isinstance(kind, pa.BaseExtensionType):
        return _reserved(kind.storage_type, depth=depth)
    if depth > MAX_DEPTH:
        raise Refusal(TOO_DEEP)
    parts = sum(_reserved(kind.field(index).type, depth=depth + 1) for index in range(kind.num_fields))
    if pa.types.is_fixed_size_list(kind):
        return kind.list_size * parts
    return parts or VALUE_BYTES


def _most_in_a_batch(groups: Sequence[tuple[int, int]], batch_size: int) -> int:
    """From the rows and bytes of each row group, the bytes of all those that one batch touches."""
    by_batch: dict[int, int] = {}
    first_row = 0
    for rows, size in groups:
        # A batch that lies between these two touches this group alone.
        last_row = first_row + max(rows, 1) - 1
        for batch in {first_row // batch_size, last_row // batch_size}:
            by_batch[batch] = by_batch.get(batch, 0) + size
        first_row += rows
    return max(by_batch.values(), default=0)

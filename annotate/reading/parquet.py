"""Parquet."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from annotate.reading.limits import MAX_BYTES, MAX_ROWS, TOO_LARGE, TOO_MANY_ROWS
from annotate.reading.report import Refusal
from annotate.reading.table import Row, Table

_DAMAGED = "This is not a Parquet file, or it is damaged."


def read_parquet(path: Path) -> Table:
    try:
        with pq.ParquetFile(path) as file:
            schema, metadata = file.schema_arrow, file.metadata
    except (pa.ArrowException, OSError):
        raise Refusal(_DAMAGED) from None
    if metadata.num_rows > MAX_ROWS:
        raise Refusal(TOO_MANY_ROWS)
    if sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)) > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    if len(set(schema.names)) < len(schema.names):
        raise Refusal("Two columns have the same name. Rename one.")
    classes = _class_names(schema)

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(_records(path), 1):
            for column, names in classes.items():
                cells[column] = names.get(cells[column], cells[column])
            yield number, cells

    notes = [f"The numbers in {column} are read by the names that the file gives them." for column in classes]
    return Table(rows, notes, schema.names)


def _records(path: Path) -> Iterator[dict[str, Any]]:
    unpacked = 0
    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(1000):
                unpacked += batch.nbytes  # a repeated value is stored once, so the file's own figure is low
                if unpacked > MAX_BYTES:
                    raise Refusal(TOO_LARGE)
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, ValueError):
        raise Refusal(_DAMAGED) from None


def _class_names(schema: pa.Schema) -> dict[str, dict[int, str]]:
    """A file from the Hugging Face Hub stores labels as numbers, and their names beside the schema."""
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        labelled = [column for column in schema.names if "names" in features.get(column, ())]
        return {column: dict(enumerate(features[column]["names"])) for column in labelled}
    except (KeyError, TypeError, ValueError, AttributeError):
        return {}

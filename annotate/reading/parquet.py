"""Parquet."""

import json
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from annotate.reading.allowance import CONTAINER_BYTES, VALUE_BYTES, Allowance
from annotate.reading.limits import MAX_COLUMNS, TOO_MANY_COLUMNS
from annotate.reading.parquet_size import safe_batch_size
from annotate.reading.report import Refusal
from annotate.reading.table import Cells, Row, Table

_DAMAGED = "This is not a Parquet file, or it is damaged."


def read_parquet(path: Path, allowance: Allowance) -> Table:
    try:
        with pq.ParquetFile(path) as file:
            schema = file.schema_arrow
            allowance.check_rows(file.metadata.num_rows)
            if len(schema.names) > MAX_COLUMNS:
                raise Refusal(TOO_MANY_COLUMNS)
            batch_size = safe_batch_size(path, file, allowance)
    except (pa.ArrowException, OSError, ValueError):
        raise Refusal(_DAMAGED) from None
    if len(set(schema.names)) < len(schema.names):
        raise Refusal("Two columns have the same name. Rename one.")
    classes = _class_names(schema)

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(_decoded_rows(path, batch_size, allowance), 1):
            for column, names in classes.items():
                cells[column] = names.get(cells[column], cells[column])
            yield number, cells

    notes = [f"The numbers in {column} are read by the names that the file gives them." for column in classes]
    return Table(rows, notes, schema.names)


def _decoded_rows(path: Path, batch_size: int, allowance: Allowance) -> Iterator[Cells]:
    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(batch_size):
                allowance.check_at_once(batch.nbytes + sum(map(_size_in_python, batch.columns)))
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise Refusal(_DAMAGED) from None


def _size_in_python(array: pa.Array) -> int:
    """What values take beyond their own bytes, of which an empty list or a null has next to none."""
    if isinstance(array, pa.ExtensionArray):
        return _size_in_python(array.storage)
    if not array.type.num_fields:
        return VALUE_BYTES * len(array)
    parts = array.flatten() if isinstance(array, pa.StructArray) else [array.values]
    return CONTAINER_BYTES * len(array) + sum(map(_size_in_python, parts))


def _class_names(schema: pa.Schema) -> dict[str, dict[int, str]]:
    """A file from the Hugging Face Hub stores labels as numbers, and their names beside the schema."""
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        labelled = [column for column in schema.names if "names" in features.get(column, ())]
        return {column: dict(enumerate(features[column]["names"])) for column in labelled}
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
        return {}

"""Vectors on disk, written a batch at a time and read back one layer and pooling at a time."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from evaluation.probing.probes._interface import POOLINGS, Batch
from evaluation.probing.tasks import ProbingError

# float16 would halve the file, but some models' states overflow it.
_BYTES = np.dtype(np.float32).itemsize
_CHUNK = 4096


class VectorFile:
    """One block for each layer and pooling, with texts in the order of their arrival.

    It is not memory-mapped, because every page touched would count as the process's memory.
    """

    def __init__(self, file: BinaryIO, folder: Path, texts: int, width: int) -> None:
        self._file = file
        self._folder = folder
        self._texts = texts
        self._width = width
        self._indexes: list[int] = []  # of the texts, in the order of their arrival

    def append(self, batch: Batch) -> None:
        blocks = batch.vectors.reshape(-1, len(batch.indexes), self._width)
        with _explaining(self._folder):
            for block, vectors in enumerate(blocks):
                self._seek(block, len(self._indexes))
                self._file.write(vectors.tobytes())
            self._file.flush()
        self._indexes += batch.indexes

    def read(self, layer: int, pooling: str) -> NDArray[np.float32]:
        """A row for each text, in the order in which they were given to the encoder."""
        vectors = np.empty((self._texts, self._width), dtype=np.float32)
        with _explaining(self._folder):
            self._seek(layer * len(POOLINGS) + POOLINGS.index(pooling), 0)
            for start in range(0, self._texts, _CHUNK):
                indexes = self._indexes[start : start + _CHUNK]
                data = self._file.read(len(indexes) * self._width * _BYTES)
                vectors[indexes] = np.frombuffer(data, dtype=np.float32).reshape(len(indexes), self._width)
        return vectors

    def _seek(self, block: int, row: int) -> None:
        self._file.seek((block * self._texts + row) * self._width * _BYTES)


@contextmanager
def vector_file(scratch: Path | None, *, texts: int, layers: int, width: int) -> Iterator[VectorFile]:
    """The file has no name, so the system frees its space even if the process is killed."""
    folder = scratch or Path(tempfile.gettempdir())
    needed = layers * len(POOLINGS) * texts * width * _BYTES
    with _explaining(folder):
        folder.mkdir(parents=True, exist_ok=True)
        free = shutil.disk_usage(folder).free
        if free < needed:
            raise ProbingError(
                f"The vectors of {texts:,} texts need {needed / 1e6:,.0f} MB in {folder}, which has "
                f"{free / 1e6:,.0f} MB free; make room, or probe fewer texts."
            )
        file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
    try:
        yield VectorFile(file, folder, texts, width)
    finally:
        # Closing retries a write that a full disk refused, and that error would hide the explained one.
        with suppress(OSError):
            file.close()


@contextmanager
def _explaining(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ProbingError(
            f"Vectors cannot be kept in {folder} ({error.strerror}); check that disk."
        ) from error

"""What probing asks of an encoder."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from evaluation.probing.results import EncoderDetails

POOLINGS = ("first", "mean", "max")


class Tokenized(NamedTuple):
    ids: list[NDArray[np.int32]]
    warnings: list[str]


class Batch(NamedTuple):
    indexes: list[int]  # of its texts, among those asked for
    vectors: NDArray[np.float32]  # layer, pooling, text, feature


class Encoder(Protocol):
    """`details["layers"]` counts the model's layers. The embeddings come before them, as layer 0."""

    details: EncoderDetails
    width: int

    def tokenize(self, texts: Sequence[str]) -> Tokenized: ...

    def encode(self, ids: Sequence[NDArray[np.int32]]) -> Iterator[Batch]:
        """The vectors of every text, once each and in any order."""
        ...

    def randomized(self, seed: int) -> "Encoder":
        """The same architecture and tokenizer, with weights as they are before training."""
        ...

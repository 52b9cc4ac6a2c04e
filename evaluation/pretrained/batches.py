"""Batches that fit a budget of tokens, which shrinks when memory runs out."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch

from evaluation.pretrained.devices import is_out_of_memory, release_memory
from evaluation.pretrained.terms import ModelDetails, ModelError

_Input = TypeVar("_Input")
Scores = tuple[float, ...]
_Found = TypeVar("_Found", list[Scores], torch.Tensor)

# A CPU is fastest while a batch fits its caches; a GPU needs a large one to be kept busy.
_CPU_BUDGET = 1536
_GPU_BUDGET = 8192


class Batcher:
    def __init__(self, name: str, details: ModelDetails, *, shorten: str = "fewer shots") -> None:
        """`shorten` is what a user can do to make one input smaller."""
        self._name = name
        self._shorten = shorten
        self._device = details["device"]
        self._dtype = details["dtype"]
        self._budget = _CPU_BUDGET if self._device == "cpu" else _GPU_BUDGET

    def run(
        self,
        forward: Callable[[list[_Input]], list[Scores]],
        inputs: Sequence[_Input],
        lengths: Sequence[int],
    ) -> list[Scores]:
        """The scores of every input, in order."""
        scores: dict[int, Scores] = {}
        for batch, found in self.each(forward, inputs, lengths):
            if not all(math.isfinite(score) for row in found for score in row):
                raise self.not_finite("scores")
            scores.update(zip(batch, found, strict=True))
        return [scores[index] for index in range(len(inputs))]

    def each(
        self, forward: Callable[[list[_Input]], _Found], inputs: Sequence[_Input], lengths: Sequence[int]
    ) -> Iterator[tuple[list[int], _Found]]:
        """Each batch's indexes and result. The longest go first, so that a lack of memory shows at once."""
        waiting = sorted(range(len(inputs)), key=lambda index: -lengths[index])
        budget = self._budget
        while waiting:
            longest = lengths[waiting[0]]
            # Spread evenly, since a last batch of one or two costs nearly a full reading of the weights.
            batches = math.ceil(len(waiting) / max(1, budget // longest))
            batch = waiting[: math.ceil(len(waiting) / batches)]
            found = _attempt(forward, [inputs[index] for index in batch])
            if found is not None:
                yield batch, found
                del waiting[: len(batch)]
                continue
            # Only here, outside the except block, have the failed pass's tensors been let go.
            release_memory()
            if len(batch) == 1:
                raise ModelError(
                    f"{self._name} ran out of memory on {self._device} even with one item at a time; "
                    f"use {self._shorten}, or a smaller model or dtype."
                )
            budget = len(batch) // 2 * longest
        self._budget = budget

    def not_finite(self, what: str) -> ModelError:
        remedy = "its weights may be damaged" if self._dtype == "float32" else "run it in float32"
        return ModelError(f"{self._name} gave {what} that are not finite numbers in {self._dtype}; {remedy}.")


def _attempt(forward: Callable[[list[_Input]], _Found], batch: list[_Input]) -> _Found | None:
    try:
        return forward(batch)
    except (RuntimeError, MemoryError) as error:
        if is_out_of_memory(error):
            return None
        raise

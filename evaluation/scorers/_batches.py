"""Batches that fit a budget of tokens, which shrinks when memory runs out."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from evaluation.scorers._devices import is_out_of_memory, release_memory
from evaluation.scorers._interface import ScorerError

_Input = TypeVar("_Input")
Scores = tuple[float, ...]

# A CPU is fastest while a batch fits its caches; a GPU needs a large one to be kept busy.
_CPU_BUDGET = 1536
_GPU_BUDGET = 8192


class Batcher:
    def __init__(self, name: str, details: dict[str, Any]) -> None:
        self._name = name
        self._device, self._dtype = details["device"], details["dtype"]
        self._budget = _CPU_BUDGET if self._device == "cpu" else _GPU_BUDGET

    def run(
        self,
        forward: Callable[[list[_Input]], list[Scores]],
        inputs: Sequence[_Input],
        lengths: Sequence[int],
    ) -> list[Scores]:
        """The scores of every input, in order. The longest go first, so that a lack of memory shows at once."""
        waiting = sorted(range(len(inputs)), key=lambda index: -lengths[index])
        scores: dict[int, Scores] = {}
        budget = self._budget
        while waiting:
            longest = lengths[waiting[0]]
            # Spread evenly, since a last batch of one or two costs nearly a full reading of the weights.
            batches = math.ceil(len(waiting) / max(1, budget // longest))
            batch = waiting[: math.ceil(len(waiting) / batches)]
            if (found := self._attempt(forward, [inputs[index] for index in batch])) is not None:
                scores.update(zip(batch, found, strict=True))
                del waiting[: len(batch)]
                continue
            # Only here, outside the except block, have the failed pass's tensors been let go.
            release_memory()
            if len(batch) == 1:
                raise ScorerError(
                    f"{self._name} ran out of memory on {self._device} even with one item at a time; "
                    "use fewer shots, or a smaller model or dtype."
                )
            budget = len(batch) // 2 * longest
        self._budget = budget
        return [scores[index] for index in range(len(inputs))]

    def _attempt(
        self, forward: Callable[[list[_Input]], list[Scores]], batch: list[_Input]
    ) -> list[Scores] | None:
        try:
            found = forward(batch)
        except (RuntimeError, MemoryError) as error:
            if is_out_of_memory(error):
                return None
            raise
        if not all(math.isfinite(score) for scores in found for score in scores):
            remedy = "its weights may be damaged" if self._dtype == "float32" else "run it in float32"
            raise ScorerError(
                f"{self._name} gave scores that are not finite numbers in {self._dtype}; {remedy}."
            )
        return found

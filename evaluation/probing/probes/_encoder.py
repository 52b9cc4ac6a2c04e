"""Every layer's pooled vectors, from one forward pass for each text."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from evaluation.pretrained.batches import Batcher
from evaluation.pretrained.opening import explained, frozen
from evaluation.probing.probes._interface import Batch, Tokenized
from evaluation.probing.probes._tokens import tokenize
from evaluation.probing.results import EncoderDetails


@torch.inference_mode()
def hidden_states(model: Any, ids: Tensor) -> tuple[Tensor, ...]:
    return model(input_ids=ids, attention_mask=torch.ones_like(ids), output_hidden_states=True).hidden_states


class TransformerEncoder:
    def __init__(self, name: str, model: Any, tokenizer: Any, details: EncoderDetails, width: int) -> None:
        self.details = details
        self.width = width
        self._name = name
        self._model = model
        self._tokenizer = tokenizer
        self._batcher = Batcher(name, details, shorten="shorter texts")

    def tokenize(self, texts: Sequence[str]) -> Tokenized:
        return tokenize(self._tokenizer, texts, limit=self.details["max_tokens"])

    def encode(self, ids: Sequence[NDArray[np.int32]]) -> Iterator[Batch]:
        # A batch holds texts of one length. No work goes on padding, and none can seep into a vector, as it
        # would through a convolution, and tell a probe the length.
        by_length = defaultdict(list)
        for index, tokens in enumerate(ids):
            by_length[len(tokens)].append(index)
        for length, indexes in sorted(by_length.items(), reverse=True):
            group = [ids[index] for index in indexes]
            for batch, pooled in self._batcher.each(self._pooled, group, [length] * len(group)):
                vectors = pooled.numpy()
                if not np.isfinite(vectors).all():
                    raise self._batcher.not_finite("vectors")
                yield Batch([indexes[in_group] for in_group in batch], vectors)

    def randomized(self, seed: int) -> "TransformerEncoder":
        name = f"{self._name} with random weights"

        def build() -> TransformerEncoder:
            # Drawn on the CPU in float32, so that a seed means the same weights on every device.
            with torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(seed % 2**64)
                model = type(self._model)(copy.deepcopy(self._model.config))
            dtype = getattr(torch, self.details["dtype"])
            model = frozen(model.to(dtype), self.details["device"])
            return TransformerEncoder(name, model, self._tokenizer, self.details, self.width)

        return explained(build, name, self.details["device"])

    @torch.inference_mode()
    def _pooled(self, rows: list[NDArray[np.int32]]) -> Tensor:
        """Special tokens count in the mean and the maximum, as they do in sentence-transformers."""
        ids = torch.from_numpy(np.stack(rows)).to(self.details["device"], torch.int64)
        layers = (states.float() for states in hidden_states(self._model, ids))
        pooled = [torch.stack([states[:, 0], states.mean(1), states.amax(1)]) for states in layers]
        return torch.stack(pooled).cpu()

"""Log-likelihoods of a whole batch from one row, with no padding and one copy of the prefix."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

import torch
from torch import Tensor

from evaluation.pretrained.batches import Scores
from evaluation.scorers._attention import ATTENTION, Past, Row
from evaluation.scorers._tokens import Encoded, Tokens

# In these, tokens meet only in attention, which is told its window. A short check on loading could not show
# that, so a family is listed only once the tests compare it with a plain pass beyond its window.
FAMILIES = frozenset(
    {
        "gemma",
        "gemma2",
        "gemma3_text",
        "gpt2",
        "gpt_neox",
        "llama",
        "mistral",
        "mixtral",
        "olmo2",
        "phi3",
        "qwen2",
        "qwen3",
    }
)


class _Read(NamedTuple):
    """Tokens that the model has read, and what it kept of them."""

    tokens: Tokens
    past: Past


_NOTHING_READ = _Read((), Past(0, {}))


class PackedPasses:
    name = "packed"

    def __init__(self, model: Any) -> None:
        self._model = model
        self._prefix = _NOTHING_READ
        self._shared = _NOTHING_READ

    def score(self, questions: list[Encoded], prefix: Tokens, shared: Tokens) -> list[Scores]:
        past = self._past(prefix, shared)
        tokens: list[int] = []
        layout = []
        predictors: list[int] = []  # for each token of each choice, the index of the token before it
        for context, choices in questions:
            tokens += context[past.length :]
            stem_end = len(tokens) - 1
            for choice in choices:
                predictors += [stem_end, *range(len(tokens), len(tokens) + len(choice) - 1)]
                tokens += choice[:-1]
            layout.append([len(context) - past.length, *(len(choice) - 1 for choice in choices)])
        wanted = sorted(set(predictors))
        logits = self._forward(tokens, Row(past, layout, self._model.device), wanted)
        row_of_predictor = {predictor: row for row, predictor in enumerate(wanted)}
        rows = [row_of_predictor[predictor] for predictor in predictors]
        targets = [token for question in questions for choice in question.choices for token in choice]
        token_scores = iter(logits.float().log_softmax(-1)[rows, targets].tolist())

        def next_total(choice: Tokens) -> float:
            return sum(islice(token_scores, len(choice)))

        return [tuple(map(next_total, question.choices)) for question in questions]

    def _past(self, prefix: Tokens, shared: Tokens) -> Past:
        # Always built in these two steps, so that rounding does not depend on which calls came before.
        if prefix != self._prefix.tokens:
            self._prefix = self._shared = _NOTHING_READ  # to free their memory first
            self._prefix = self._shared = _Read(prefix, self._extended(_NOTHING_READ.past, prefix))
        if shared != self._shared.tokens:
            self._shared = _Read(shared, self._extended(self._prefix.past, shared[len(prefix) :]))
        return self._shared.past

    def _extended(self, past: Past, tokens: Tokens) -> Past:
        if not tokens:
            return past
        row = Row(past, [[len(tokens)]], self._model.device, keep=True)
        self._forward(list(tokens), row, [len(tokens) - 1])
        return Past(past.length + len(tokens), row.kept or {})

    def _forward(self, tokens: list[int], row: Row, wanted: list[int]) -> Tensor:
        """The logits at the wanted indexes, from the model's own head and whatever it does after it."""
        indexes = torch.tensor(wanted, device=self._model.device)
        with self._packing(indexes):
            return self._model(
                input_ids=torch.tensor([tokens], device=indexes.device),
                position_ids=row.positions[None],
                logits_to_keep=indexes,
                use_cache=False,
                packed_row=row,
            ).logits[0]

    @contextmanager
    def _packing(self, indexes: Tensor) -> Iterator[None]:
        """Lend the model our attention, and spare its last feed-forward layer the tokens that predict nothing."""
        config = self._model.config
        base = self._model.base_model
        layers = base.h if hasattr(base, "h") else base.layers
        last = layers[-1].mlp
        whole = last.forward
        usual = config._attn_implementation
        config._attn_implementation = ATTENTION
        last.forward = lambda states: states.index_copy(1, indexes, whole(states[:, indexes]))
        try:
            yield
        finally:
            config._attn_implementation = usual
            del last.forward

"""Causal language models, which score a choice by its log-likelihood after the context."""

from collections.abc import Sequence
from typing import Any

import torch

from evaluation.pretrained.batches import Batcher, Scores
from evaluation.pretrained.terms import ModelDetails
from evaluation.scorers._interface import Answer, Kind, Question, ScorerDetails
from evaluation.scorers._methods import choose_method
from evaluation.scorers._tokens import Encoded, Encoder, Tokens, common_start


class CausalScorer:
    kind: Kind = "causal"
    classes: tuple[str, ...] = ()

    def __init__(self, name: str, model: Any, tokenizer: Any, details: ModelDetails) -> None:
        self._encoder = Encoder(name, tokenizer)
        self._method = choose_method(name, model, self._encoder)
        self._batcher = Batcher(name, details)
        self.details: ScorerDetails = {**details, "method": self._method.name}

    def score(self, questions: Sequence[Question], *, prefix: str = "", chat: bool = False) -> list[Answer]:
        encoded = [self._encoder.question(question, chat=chat) for question in questions]
        limit = self.details["max_tokens"]
        fitting = {index: row for index, row in enumerate(encoded) if row.longest_input <= limit}
        scores: dict[int, Scores] = {}
        if fitting:
            found = self._likelihoods(list(fitting.values()), self._encoder.prefix(prefix, chat=chat))
            scores = dict(zip(fitting, found, strict=True))
        return [Answer(scores.get(index), tuple(map(len, row.choices))) for index, row in enumerate(encoded)]

    @torch.inference_mode()
    def _likelihoods(self, rows: list[Encoded], prefix: Tokens) -> list[Scores]:
        # Sharing goes by tokens, never by text. A context keeps its last token, which predicts the choices.
        shared = common_start([row.context[:-1] for row in rows])
        prefix = common_start([prefix, shared])
        lengths = [row.packed_length - len(shared) for row in rows]
        return self._batcher.run(lambda batch: self._method.score(batch, prefix, shared), rows, lengths)

"""Causal language models, which score a choice by its log-likelihood after the context."""

from collections.abc import Sequence
from typing import Any

import torch

from evaluation.pretrained.batches import Batcher, Scores
from evaluation.scorers._interface import Answer, Kind, Question
from evaluation.scorers._methods import choose_method
from evaluation.scorers._tokens import Encoded, Encoder, Tokens, common_start


class CausalScorer:
    kind: Kind = "causal"
    classes: tuple[str, ...] = ()

    def __init__(self, name: str, model: Any, tokenizer: Any, details: dict[str, Any]) -> None:
        self._encoder = Encoder(name, tokenizer)
        self._method = choose_method(name, model, self._encoder)
        self._batcher = Batcher(name, details)
        self.details: dict[str, Any] = details | {"method": self._method.name}

    def score(self, questions: Sequence[Question], *, prefix: str = "", chat: bool = False) -> list[Answer]:
        encoded = [self._encoder.question(question, chat=chat) for question in questions]
        fitting = {i: row for i, row in enumerate(encoded) if row.longest_input <= self.details["max_tokens"]}
        found = (
            self._likelihoods(list(fitting.values()), self._encoder.prefix(prefix, chat=chat))
            if fitting
            else []
        )
        scores = dict(zip(fitting, found, strict=True))
        return [Answer(scores.get(index), tuple(map(len, row.choices))) for index, row in enumerate(encoded)]

    @torch.inference_mode()
    def _likelihoods(self, rows: list[Encoded], prefix: Tokens) -> list[Scores]:
        # Sharing goes by tokens, never by text. A context keeps its last token, which predicts the choices.
        shared = common_start([row.context[:-1] for row in rows])
        prefix = common_start([prefix, shared])
        lengths = [
            len(row.context) - len(shared) + sum(len(choice) - 1 for choice in row.choices) for row in rows
        ]
        return self._batcher.run(lambda batch: self._method.score(batch, prefix, shared), rows, lengths)

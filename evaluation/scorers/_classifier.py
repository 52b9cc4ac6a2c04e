"""Sequence classifiers, such as NLI cross-encoders."""

from collections.abc import Sequence
from typing import Any

import torch

from evaluation.pretrained.batches import Batcher, Scores
from evaluation.pretrained.terms import ModelDetails
from evaluation.scorers._interface import Answer, Kind, Question, ScorerDetails, ScorerError


class ClassifierScorer:
    kind: Kind = "classifier"

    def __init__(self, name: str, model: Any, tokenizer: Any, details: ModelDetails) -> None:
        self.classes = tuple(str(class_name) for _, class_name in sorted(model.config.id2label.items()))
        if len(self.classes) < 2:
            raise ScorerError(f"{name} gives one number and not a class; choose an NLI classifier.")
        self.details: ScorerDetails = {**details}
        self._name = name
        self._model = model
        self._tokenizer = tokenizer
        self._batcher = Batcher(name, details)
        # A decoder finds a row's last token by its config's padding token, and may have none.
        padding = tokenizer.pad_token_id
        self._can_pad = padding is not None and padding == getattr(model.config, "pad_token_id", None)

    def score(self, questions: Sequence[Question], *, prefix: str = "", chat: bool = False) -> list[Answer]:
        if chat:
            raise ScorerError(f"{self._name} is a classifier and has no chat template; run it without one.")
        if not all(len(question.texts) in (1, 2) for question in questions):
            raise ScorerError(f"{self._name} is a classifier, which takes one or two texts and no prompt.")
        encoded = [dict(self._tokenizer(*question.texts, truncation=False)) for question in questions]
        limit = self.details["max_tokens"]
        fitting = {index: row for index, row in enumerate(encoded) if len(row["input_ids"]) <= limit}
        rows = list(fitting.values())
        found = self._batcher.run(self._forward, rows, [len(row["input_ids"]) for row in rows])
        scores = dict(zip(fitting, found, strict=True))
        return [Answer(scores.get(index)) for index in range(len(questions))]

    @torch.inference_mode()
    def _forward(self, rows: list[dict[str, list[int]]]) -> list[Scores]:
        if len(rows) > 1 and not self._can_pad:
            return [self._forward([row])[0] for row in rows]
        batch = self._tokenizer.pad(
            rows, padding=self._can_pad, return_tensors="pt", padding_side=self._padding_side
        )
        logits = self._model(**batch.to(self._model.device)).logits
        return [tuple(row) for row in logits.float().log_softmax(-1).tolist()]

    @property
    def _padding_side(self) -> str:
        # Padding on the left shifts absolute positions, but XLNet classifies from the last column.
        return "left" if self._model.config.model_type == "xlnet" else "right"

"""Log-likelihoods through nothing but the model's own forward pass, for any architecture."""

import copy
import inspect
from typing import Any

import torch

from evaluation.pretrained.batches import Scores
from evaluation.scorers._tokens import Encoded, Tokens


class PlainPasses:
    """The definition, which the faster methods are checked against: a whole pass for every choice."""

    name = "plain"

    def __init__(self, model: Any) -> None:
        self._model = model
        self._accepts = inspect.signature(model.forward).parameters

    def score(self, questions: list[Encoded], prefix: Tokens, shared: Tokens) -> list[Scores]:
        return [
            tuple(self._likelihood(context, choice) for choice in choices) for context, choices in questions
        ]

    def _likelihood(self, context: Tokens, choice: Tokens, **options: Any) -> float:
        logits = self.forward(context + choice[:-1], len(choice), **options).logits[0, -len(choice) :]
        log_probabilities = logits.float().log_softmax(-1)
        return log_probabilities[range(len(choice)), list(choice)].sum().item()

    def forward(self, tokens: Tokens, wanted: int, **options: Any) -> Any:
        """The model's output, with logits for at least the last `wanted` tokens."""
        if "logits_to_keep" in self._accepts:
            options["logits_to_keep"] = wanted
        options.setdefault("use_cache", False)
        return self._model(input_ids=torch.tensor([tokens], device=self._model.device), **options)


class CachedPasses(PlainPasses):
    """The prefix and each stem are read once, and continued from copies of the model's own cache."""

    name = "cached"

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        # transformers renamed the argument, and the output's field, during version 5.
        self._field = "cache" if "cache" in self._accepts else "past_key_values"
        self._prefix: Tokens = ()
        self._cache: Any = None

    def score(self, questions: list[Encoded], prefix: Tokens, shared: Tokens) -> list[Scores]:
        if prefix != self._prefix:
            self._cache = self._extended(None, prefix)
            self._prefix = prefix
        return [self._answer(question) for question in questions]

    def _answer(self, question: Encoded) -> Scores:
        stem = self._extended(self._cache, question.context[len(self._prefix) : -1])
        return tuple(
            self._likelihood(question.context[-1:], choice, **self._from(stem)) for choice in question.choices
        )

    def _extended(self, cache: Any, tokens: Tokens) -> Any:
        if not tokens:
            return cache
        output = self.forward(tokens, 1, **self._from(cache))
        return getattr(output, self._field)

    def _from(self, cache: Any) -> dict[str, Any]:
        """The model's keywords for going on from a cache, which it would otherwise change."""
        return {self._field: copy.deepcopy(cache), "use_cache": True}

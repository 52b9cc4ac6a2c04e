"""The fastest way to compute log-likelihoods that gives, for this model, what a plain pass gives."""

from typing import Any, Protocol

import torch

from evaluation.pretrained.batches import Scores
from evaluation.pretrained.devices import is_out_of_memory
from evaluation.scorers._interface import Question, ScorerError
from evaluation.scorers._packed import FAMILIES, PackedPasses
from evaluation.scorers._stepwise import CachedPasses, PlainPasses
from evaluation.scorers._tokens import Encoded, Encoder, Tokens, common_start

_TRIAL = [
    Question("It was late when the old dog", (" went to sleep.", " woke")),
    Question("It was late when we all got home, and", (" so", " nobody was there.")),
]
# In nats. Rounding alone moves a half-precision score by tenths.
_TOLERANCE = {torch.float32: 1e-3, torch.float16: 0.1, torch.bfloat16: 0.75}


class Method(Protocol):
    name: str

    def score(self, questions: list[Encoded], prefix: Tokens, shared: Tokens) -> list[Scores]:
        """Every context is longer than `shared` and starts with it, as `shared` starts with `prefix`.

        The same `shared` is likely for the rest of a chunk, and the same `prefix` for the rest of a run.
        """
        ...


@torch.inference_mode()
def choose_method(name: str, model: Any, encoder: Encoder) -> Method:
    plain = PlainPasses(model)
    trial = [encoder.question(question, chat=False) for question in _TRIAL]
    tolerance = _TOLERANCE[model.dtype]
    if _reads_ahead(plain, trial[0], tolerance):
        raise ScorerError(
            f"{name} reads text in both directions; choose a causal language model or an NLI classifier."
        )
    if _positions_depend_on_length(model.config.get_text_config()):
        return plain
    expected = plain.score(trial, (), ())
    methods: list[Method] = [PackedPasses(model)] if model.config.model_type in FAMILIES else []
    methods.append(CachedPasses(model))
    for method in methods:
        if _agrees(method, trial, expected, tolerance):
            return method
    return plain


def _reads_ahead(plain: PlainPasses, question: Encoded, tolerance: float) -> bool:
    """Whether what the model predicts for a text changes with the tokens that come after it."""
    text = question.context
    one = plain.forward(text + text, 0).logits[0, : len(text)]
    other = plain.forward(text + text[::-1], 0).logits[0, : len(text)]
    return bool((one - other).abs().max() > tolerance)


def _positions_depend_on_length(config: Any) -> bool:
    """Some rotary encodings are rescaled for the length of the whole input, which a cached prefix cannot know."""
    rope = getattr(config, "rope_parameters", None) or {}
    kinds = [part.get("rope_type", "") for part in (rope, *rope.values()) if isinstance(part, dict)]
    return any(kind == "longrope" or "dynamic" in kind for kind in kinds)


def _agrees(method: Method, trial: list[Encoded], expected: list[Scores], tolerance: float) -> bool:
    shared = common_start([question.context[:-1] for question in trial])
    try:
        found = method.score(trial, shared[:2], shared)
    except Exception as error:
        if is_out_of_memory(error):
            raise
        return False
    return torch.allclose(torch.tensor(found), torch.tensor(expected), rtol=0, atol=tolerance)

"""What a run asks of a model, and what comes back."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, NotRequired, Protocol

from evaluation.pretrained.terms import ModelDetails, ModelError

Kind = Literal["causal", "classifier"]

# Loading is shared with probes, and one class catches a refusal from either half.
ScorerError = ModelError


class ScorerDetails(ModelDetails):
    method: NotRequired[str]  # how a causal model's log-likelihoods are computed


class Question(NamedTuple):
    """A context and its choices, each with its leading space; or, for a classifier, a pair of texts."""

    context: str = ""
    choices: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()


class Answer(NamedTuple):
    """Each choice's summed log-likelihood and its length in tokens, or each class's log-probability.

    There are no scores if the question is longer than the model takes.
    """

    scores: tuple[float, ...] | None
    tokens: tuple[int, ...] = ()


class Scorer(Protocol):
    kind: Kind
    classes: tuple[str, ...]
    details: ScorerDetails

    def score(self, questions: Sequence[Question], *, prefix: str = "", chat: bool = False) -> list[Answer]:
        """One answer for each question, in order.

        `prefix` is text that the contexts start with. It saves time from call to call and changes no score.
        With `chat`, a context is a user's message and a choice is the start of the reply.
        """
        ...

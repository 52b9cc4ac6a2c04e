"""Putting a prompt together, and picking an answer, as lm-evaluation-harness does."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from annotate.tasks import Prompt

Sampler = Literal["first", "random"]
DEFAULT_SEED = 1234
RULES = {
    "perplexity": "lowest per-token perplexity",
    "sum": "highest log-likelihood (lm-eval's acc)",
    "per-character": "highest log-likelihood per character (lm-eval's acc_norm)",
}


def pick_shots(
    items: Sequence[int], train: Sequence[int], *, count: int, sampler: Sampler, seed: int
) -> Iterator[list[int]]:
    """Each item's examples, in order. An item is never its own example."""
    chance = random.Random(seed)
    drawn = count + (not set(items).isdisjoint(train))  # a spare, in case the item itself is drawn
    for item in items:
        shots = train[:drawn] if sampler == "first" else chance.sample(train, drawn)
        yield [shot for shot in shots if shot != item][:count]


def preamble(prompt: Prompt, shots: Sequence[tuple[Mapping[str, Any], str]]) -> str:
    """What comes before the item's own stem. A shot is an item's fields and the name of its label."""
    return prompt.description + "".join(
        f"{prompt.stem(fields)} {prompt.choices[label]}\n\n" for fields, label in shots
    )


def choose(rule: str, *, scores: Sequence[float], tokens: Sequence[int], choices: Sequence[str]) -> int:
    """The place of the best choice. Of equals the first wins, as in the harness."""
    lengths = {"sum": [1] * len(scores), "perplexity": tokens, "per-character": [len(c) for c in choices]}[
        rule
    ]
    return max(range(len(scores)), key=lambda place: scores[place] / lengths[place])

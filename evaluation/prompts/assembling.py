"""Putting a prompt together, and picking an answer, as lm-evaluation-harness does."""

import random
from collections.abc import Iterator, Sequence
from typing import Literal

from annotate.tasks import Fields, Prompt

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
    drawn = count
    if not set(items).isdisjoint(train):
        drawn += 1  # a spare, in case the item itself is drawn
    for item in items:
        shots = train[:drawn] if sampler == "first" else chance.sample(train, drawn)
        yield [shot for shot in shots if shot != item][:count]


def preamble(prompt: Prompt, shots: Sequence[tuple[Fields, str]]) -> str:
    """What comes before the item's own stem. A shot is an item's fields and the name of its label."""
    examples = [f"{prompt.stem(fields)} {prompt.choices[label_name]}\n\n" for fields, label_name in shots]
    return prompt.description + "".join(examples)


def choose(rule: str, *, scores: Sequence[float], tokens: Sequence[int], choices: Sequence[str]) -> int:
    """The label of the best choice. Of equals the first wins, as in the harness."""
    lengths_by_rule = {
        "sum": [1] * len(scores),
        "perplexity": tokens,
        "per-character": [len(choice) for choice in choices],
    }
    lengths = lengths_by_rule[rule]
    return max(range(len(scores)), key=lambda label: scores[label] / lengths[label])

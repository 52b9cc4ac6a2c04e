"""Texts as an encoder's tokens, with an account of what was lost on the way."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evaluation.probing.probes._interface import Tokenized
from evaluation.probing.tasks import ProbingError

_CHUNK = 1000  # the tokenizer's own objects are many times the size of the ids
_MANY_UNKNOWN = 0.05


def tokenize(tokenizer: Any, texts: Sequence[str], *, limit: int) -> Tokenized:
    ids = []
    cut = 0
    unknown = 0
    unknown_id = tokenizer.unk_token_id
    for start in range(0, len(texts), _CHUNK):
        chunk = list(texts[start : start + _CHUNK])
        for text, tokens in zip(chunk, tokenizer(chunk, truncation=False)["input_ids"], strict=True):
            if not tokens:
                raise ProbingError(f"The model's tokenizer makes no token of {text[:40]!r}; remove that row.")
            if len(tokens) > limit:
                cut += 1
                tokenizer.truncation_side = "right"
                tokens = tokenizer(text, truncation=True, max_length=limit)["input_ids"]
            unknown += tokens.count(unknown_id)
            ids.append(np.array(tokens, dtype=np.int32))
    warnings = []
    if cut:
        warnings.append(
            f"Texts longer than the model's {limit:,} tokens: {cut:,} of {len(texts):,}. "
            "The encoder read only their start."
        )
    share = unknown / sum(map(len, ids)) if unknown else 0
    if share >= _MANY_UNKNOWN:
        warnings.append(
            f"The model's vocabulary lacks {share:.0%} of the tokens; it may not suit these texts."
        )
    return Tokenized(ids, warnings)

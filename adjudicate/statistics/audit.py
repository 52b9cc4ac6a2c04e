"""Whether a label can be guessed from the last text alone, and what gives it away.

Gururangan et al. (2018), "Annotation artifacts in natural language inference data"; Poliak et al. (2018),
"Hypothesis only baselines in natural language inference". On SNLI dev the hypothesis alone gives 0.58.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from tercet.base.text import words_of

SAMPLE = 30_000
_FOLDS = 5
_SHOWN = 20
_GIVE_AWAY_Z = 3.5  # thousands of words are tried, so a lesser excess is to be expected by chance


class Pair(NamedTuple):
    id: str
    premise: str  # all texts but the last
    hypothesis: str
    label: str
    source: str = ""
    author: str = ""


def audit(pairs: Sequence[Pair], *, seed: int = 0) -> dict[str, Any]:
    """Of a set larger than SAMPLE, a seeded sample is looked at."""
    total = len(pairs)
    if total > SAMPLE:
        pairs = random.Random(seed).sample(pairs, SAMPLE)
    right = _guessed_right(pairs)

    def by(part_of: Callable[[Pair], str]) -> list[dict[str, Any]]:
        parts = defaultdict(list)
        for place, pair in enumerate(pairs):
            parts[part_of(pair)].append(place)
        largest = sorted(filter(None, parts), key=lambda name: -len(parts[name]))[:_SHOWN]
        return [
            {
                "name": name,
                **_findings([pairs[p] for p in parts[name]], right and [right[p] for p in parts[name]]),
            }
            for name in largest
        ]

    duplicates = list(_near_duplicates(pairs))
    return {
        "total": total,
        **_findings(pairs, right),
        "by_source": by(lambda pair: pair.source),
        "by_author": by(lambda pair: pair.author),
        "near_duplicates": len(duplicates),
        "near_duplicate_examples": duplicates[:_SHOWN],
    }


def _findings(pairs: Sequence[Pair], right: list[bool] | None) -> dict[str, Any]:
    labels = Counter(pair.label for pair in pairs)
    commonest = max(labels.values(), default=0) / max(len(pairs), 1)
    accuracy = fmean(right) if right else None
    margin = 1.96 * math.sqrt(commonest * (1 - commonest) / max(len(pairs), 1))
    words = _give_aways(pairs, labels)
    return {
        "count": len(pairs),
        "accuracy": accuracy,
        "commonest": commonest,
        "above_chance": accuracy is not None and accuracy > commonest + margin,
        "labels": [
            {"label": label, "words": words[label], **_shape([pair for pair in pairs if pair.label == label])}
            for label in sorted(labels)
        ],
    }


def _guessed_right(pairs: Sequence[Pair]) -> list[bool] | None:
    """Whether a model that never saw an item's premise guesses its label. None if the set is too small."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import, and only an audit needs it
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline

    labels, groups = [pair.label for pair in pairs], [pair.premise for pair in pairs]
    if len(pairs) < 40:
        return None
    model = make_pipeline(
        TfidfVectorizer(token_pattern=r"\w+", ngram_range=(1, 2)), LogisticRegression(max_iter=300)
    )
    try:
        guesses = cross_val_predict(
            model, [p.hypothesis for p in pairs], labels, groups=groups, cv=GroupKFold(_FOLDS)
        )
    except ValueError:  # too few premises for the folds, a fold with one label, or no words
        return None
    return [bool(guess == label) for guess, label in zip(guesses, labels, strict=True)]


def _give_aways(pairs: Sequence[Pair], labels: Counter[str]) -> dict[str, list[dict[str, Any]]]:
    """For each label, the words whose texts have it most improbably often."""
    joint = Counter((word, pair.label) for pair in pairs for word in set(words_of(pair.hypothesis)))
    texts: Counter[str] = Counter()
    for (word, _), count in joint.items():
        texts[word] += count
    ranked = defaultdict(list)
    for (word, label), count in joint.items():
        usual = labels[label] / len(pairs)
        if count >= 5 and usual < 1:
            excess = (count - texts[word] * usual) / math.sqrt(texts[word] * usual * (1 - usual))
            if excess >= _GIVE_AWAY_Z and count / texts[word] > usual + (1 - usual) / 5:
                ranked[label].append((-excess, word, count))
    return {
        label: [
            {"word": w, "texts": texts[w], "share": count / texts[w]}
            for _, w, count in sorted(ranked[label])[:8]
        ]
        for label in labels
    }


def _shape(pairs: Sequence[Pair]) -> dict[str, float]:
    """The mean number of words, and the mean share of them that the premise has too."""
    split = [(words_of(pair.hypothesis), set(words_of(pair.premise))) for pair in pairs]
    return {
        "length": fmean(len(words) for words, _ in split),
        "overlap": fmean(
            sum(word in premise for word in words) / max(len(words), 1) for words, premise in split
        ),
    }


def _near_duplicates(pairs: Sequence[Pair]) -> Iterator[list[str]]:
    """Items that repeat an earlier one but for case, punctuation and one added word."""
    texts = [(*words_of(pair.premise), "", *words_of(pair.hypothesis)) for pair in pairs]
    first: dict[tuple[str, ...], int] = {}
    for place, words in enumerate(texts):
        first.setdefault(words, place)
    for place, words in enumerate(texts):
        shorter = (words[:at] + words[at + 1 :] for at in range(len(words) if len(words) < 200 else 0))
        other = next((first[key] for key in (words, *shorter) if first.get(key, place) != place), None)
        if other is not None:
            yield [pairs[other].id, pairs[place].id]

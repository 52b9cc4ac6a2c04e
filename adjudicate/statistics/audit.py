"""Whether a label can be guessed from the last text alone, and what gives it away.

Gururangan et al. (2018), "Annotation artifacts in natural language inference data"; Poliak et al. (2018),
"Hypothesis only baselines in natural language inference". On SNLI dev the hypothesis alone gives 0.58.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple, TypedDict

from tercet.base.text import words_of

SAMPLE = 30_000
_FOLDS = 5
_FEWEST_TO_GUESS = 40
_SHOWN = 20
_WORDS_SHOWN = 8
_LONGEST_NEAR_DUPLICATE = 199  # words; a longer item is matched only by one with the very same words
_GIVE_AWAY_Z = 3.5  # thousands of words are tried, so a lesser excess is to be expected by chance


class Pair(NamedTuple):
    id: str
    premise: str  # all texts but the last
    hypothesis: str
    label: str
    source: str = ""
    author: str = ""


class GiveAway(TypedDict):
    word: str
    texts: int  # that have the word
    share: float  # of those texts that have the label


class LabelFindings(TypedDict):
    label: str
    words: list[GiveAway]
    length: float  # the mean number of words
    overlap: float  # the mean share of them that the premise has too


class Findings(TypedDict):
    """What was found in some of the items, or in all."""

    count: int
    accuracy: float | None  # of the guesses; None if there are too few items to train on
    commonest: float  # the share of the commonest label
    above_chance: bool
    labels: list[LabelFindings]


class NamedFindings(Findings):
    name: str  # of the source or the author


class _AuditOfNobody(Findings):
    """The part of an audit that names no person."""

    total: int  # items, of which `count` were looked at
    by_source: list[NamedFindings]
    near_duplicates: int
    near_duplicate_examples: list[list[str]]  # two ids each


class Audit(_AuditOfNobody):
    """An audit as it is stored, and as `audit --json` prints it."""

    by_author: list[NamedFindings]


class CardAudit(_AuditOfNobody):
    """An audit as a dataset card shows it, and as a release stores it."""

    date: str


def audit(pairs: Sequence[Pair], *, seed: int = 0) -> Audit:
    """Of a set larger than SAMPLE, a seeded sample is looked at."""
    total = len(pairs)
    if total > SAMPLE:
        pairs = random.Random(seed).sample(pairs, SAMPLE)
    right = _guessed_right(pairs)
    duplicates = list(_near_duplicates(pairs))
    return {
        "total": total,
        **_findings(pairs, right),
        "by_source": _findings_by(lambda pair: pair.source, pairs, right),
        "by_author": _findings_by(lambda pair: pair.author, pairs, right),
        "near_duplicates": len(duplicates),
        "near_duplicate_examples": duplicates[:_SHOWN],
    }


def _findings_by(
    name_of: Callable[[Pair], str], pairs: Sequence[Pair], right: list[bool] | None
) -> list[NamedFindings]:
    """For the names that have most items."""
    indexes = defaultdict(list)
    for index, pair in enumerate(pairs):
        if name := name_of(pair):
            indexes[name].append(index)
    largest = sorted(indexes, key=lambda name: -len(indexes[name]))[:_SHOWN]
    found: list[NamedFindings] = []
    for name in largest:
        own_pairs = [pairs[index] for index in indexes[name]]
        own_right = [right[index] for index in indexes[name]] if right else None
        found.append({"name": name, **_findings(own_pairs, own_right)})
    return found


def _findings(pairs: Sequence[Pair], right: list[bool] | None) -> Findings:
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
        "labels": [_label_findings(label, pairs, words[label]) for label in sorted(labels)],
    }


def _guessed_right(pairs: Sequence[Pair]) -> list[bool] | None:
    """Whether a model that never saw an item's premise guesses its label. None if the set is too small."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import, and only an audit needs it
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline

    if len(pairs) < _FEWEST_TO_GUESS:
        return None
    labels = [pair.label for pair in pairs]
    premises = [pair.premise for pair in pairs]
    hypotheses = [pair.hypothesis for pair in pairs]
    model = make_pipeline(
        TfidfVectorizer(token_pattern=r"\w+", ngram_range=(1, 2)), LogisticRegression(max_iter=300)
    )
    try:
        guesses = cross_val_predict(model, hypotheses, labels, groups=premises, cv=GroupKFold(_FOLDS))
    except ValueError:  # too few premises for the folds, a fold with one label, or no words
        return None
    return [bool(guess == label) for guess, label in zip(guesses, labels, strict=True)]


def _give_aways(pairs: Sequence[Pair], labels: Counter[str]) -> dict[str, list[GiveAway]]:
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
    give_aways: dict[str, list[GiveAway]] = {}
    for label in labels:
        strongest = sorted(ranked[label])[:_WORDS_SHOWN]
        give_aways[label] = [
            {"word": word, "texts": texts[word], "share": count / texts[word]} for _, word, count in strongest
        ]
    return give_aways


def _label_findings(label: str, pairs: Sequence[Pair], give_aways: list[GiveAway]) -> LabelFindings:
    lengths = []
    overlaps = []
    for pair in pairs:
        if pair.label == label:
            words = words_of(pair.hypothesis)
            premise_words = set(words_of(pair.premise))
            shared = sum(word in premise_words for word in words)
            lengths.append(len(words))
            overlaps.append(shared / max(len(words), 1))
    return {"label": label, "words": give_aways, "length": fmean(lengths), "overlap": fmean(overlaps)}


def _near_duplicates(pairs: Sequence[Pair]) -> Iterator[list[str]]:
    """Items that repeat an earlier one but for case, punctuation and one added word."""
    texts = [(*words_of(pair.premise), "", *words_of(pair.hypothesis)) for pair in pairs]
    first: dict[tuple[str, ...], int] = {}
    for index, words in enumerate(texts):
        first.setdefault(words, index)
    for index, words in enumerate(texts):
        for variant in _less_one_word(words):
            other = first.get(variant, index)
            if other != index:
                yield [pairs[other].id, pairs[index].id]
                break


def _less_one_word(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The words themselves, and then each way to leave one out."""
    yield words
    if len(words) <= _LONGEST_NEAR_DUPLICATE:
        for index in range(len(words)):
            yield words[:index] + words[index + 1 :]

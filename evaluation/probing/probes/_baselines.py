"""What can be answered with no encoder. Each gives its answers for te. A word is what lies between spaces."""

import warnings
from collections.abc import Callable, Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from evaluation.probing.probes._splits import Task
from evaluation.probing.probes._tuning import PENALTIES, fit_probe, tune

_MOST_STEPS = 256
# Words times classes. The solver keeps some thirty float64 copies of the weights.
_MOST_WEIGHTS = 2_000_000


def commonest(task: Task) -> NDArray[np.int64]:
    """A tie, as between balanced classes, goes to the first class."""
    label = np.bincount(task.labels[task.tr]).argmax()
    return np.full(task.sizes["te"], label)


def length(task: Task) -> NDArray[np.int64]:
    """A feature for each "at least n words", so that a class may own any stretch of lengths."""
    lengths = np.array([len(text.split()) for text in task.texts])
    steps = np.unique(lengths[task.tr])
    steps = steps[:: 1 + len(steps) // _MOST_STEPS]

    def features() -> NDArray[np.float32]:
        return (lengths[:, None] >= steps).astype(np.float32)

    return fit_probe(features, task).answers


def bag_of_words(task: Task, *, after_fit: Callable[[], None]) -> NDArray[np.int64]:
    """Counts of lower-cased words. They are not standardised, which would blow up the rarest."""
    words = CountVectorizer(
        tokenizer=str.split, token_pattern=None, max_features=_MOST_WEIGHTS // len(task.classes)
    )
    train = words.fit_transform(task.texts[task.tr]).astype(np.float64)
    held_out = words.transform(task.texts[task.tr.stop :])
    model = LogisticRegression(warm_start=True, max_iter=300)

    def path() -> Iterator[torch.Tensor]:
        for penalty in PENALTIES:
            model.set_params(C=1 / (penalty * task.sizes["tr"]))
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(train, task.labels[task.tr])
            after_fit()
            logits = model.decision_function(held_out).T
            if logits.ndim == 1:  # of two classes, scikit-learn gives only the second's
                logits = np.stack([np.zeros_like(logits), logits])
            yield torch.from_numpy(logits)

    return tune(path(), task).answers

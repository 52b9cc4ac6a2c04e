"""A task's rows, checked and put in the order tr, va, te."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.probing.tasks import SPLITS, ProbingError, Row, natural_order

# With fewer, an accuracy near one half has an interval wider than ten points each way.
_FEW = 100


class Task(NamedTuple):
    texts: list[str]
    labels: NDArray[np.int64]  # indexes in `classes`
    classes: list[str]
    tr: slice
    va: slice
    te: slice

    @property
    def sizes(self) -> dict[str, int]:
        parts = (self.tr, self.va, self.te)
        return {split: part.stop - part.start for split, part in zip(SPLITS, parts, strict=True)}


def arrange(rows: Sequence[Row]) -> Task:
    sizes = Counter(row.split for row in rows)
    if unknown := sizes.keys() - set(SPLITS):
        raise ProbingError(f'"{min(unknown)}" is not a split; use tr, va or te.')
    if missing := [split for split in SPLITS if not sizes[split]]:
        raise ProbingError(
            f"The task has no rows in {' or '.join(missing)}. "
            "A probe is trained on tr, tuned on va and tested on te, so it needs all three."
        )
    classes = sorted({row.label for row in rows if row.split == "tr"}, key=natural_order)
    if len(classes) == 1:
        raise ProbingError(f'Every row in tr has the class "{classes[0]}"; a probe needs two or more.')
    label_of = {label_name: label for label, label_name in enumerate(classes)}
    for row in rows:
        if row.label not in label_of:
            raise ProbingError(
                f'The class "{row.label}" occurs in {row.split} but not in tr, so no probe could learn it; '
                "add rows of it to tr, or remove it."
            )
        if not row.text.strip():
            raise ProbingError(f'The row "{row.id}" has no text; fill it in or remove it.')
    ordered = sorted(rows, key=lambda row: SPLITS.index(row.split))
    va_start = sizes["tr"]
    te_start = va_start + sizes["va"]
    return Task(
        texts=[row.text for row in ordered],
        labels=np.array([label_of[row.label] for row in ordered], dtype=np.int64),
        classes=classes,
        tr=slice(0, va_start),
        va=slice(va_start, te_start),
        te=slice(te_start, len(rows)),
    )


def weaknesses(task: Task) -> list[str]:
    """What makes the figures less trustworthy without making them meaningless."""
    found = []
    size = task.sizes["va"]
    if size < _FEW:
        found.append(f"With only {size} validation texts, the choice of the best layer owes much to chance.")
    seen = set(task.texts[: task.te.start])
    repeated = sum(text in seen for text in task.texts[task.te])
    if repeated:
        found.append(f"Texts in te that are also in tr or va: {repeated:,}. Accuracy may be overstated.")
    return found

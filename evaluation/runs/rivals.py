"""Whether a column that Tercet does not know could hold a model's answers, and so is a rival to `label`."""

from collections.abc import Sequence

from annotate.reading import cells
from annotate.reading.names import ROLES, plain
from annotate.reading.report import Refusal
from annotate.tasks import Task
from annotate.tasks.headings import count_headings

_TRUTH_HEADINGS = (*ROLES["gold"], "goldlabel", "truelabel", "truth", "groundtruth", "ytrue")
_ITEM_HEADINGS = (*ROLES["id"], *ROLES["source"], *ROLES["split"])
# What a model gives beside its answer. A heading may go on, as prob_neutral does.
_REMARK_HEADINGS = ("confidence", "prob", "logit", "logprob", "explanation", "rationale", "reasoning")


def is_rival(column: str, values: Sequence[object], *, task: Task, exported: dict[str, str]) -> bool:
    """Any column is, even an empty one or one of sentences, unless its heading or its values rule it out.

    `values` are its first filled cells. `exported` has the columns of Tercet's export, if the file is one.
    """
    heading = plain(column)
    if column == exported.get("gold"):
        return any(cells.yes_or_no(cell) is None for cell in values)
    if column in exported.values() or column in count_headings(task.label_names):
        return False
    if heading in _TRUTH_HEADINGS or heading in _ITEM_HEADINGS:
        return False
    if _are_mostly_labels(values, task):
        return True
    if heading == "score" or heading.startswith(_REMARK_HEADINGS):
        return False
    if _is_one_value_repeated(values):
        return False
    # On a graded task, any numbers could be a model's scores.
    return bool(task.outcomes) or not _are_measurements(values, task)


def _are_mostly_labels(values: Sequence[object], task: Task) -> bool:
    labels = sum(cells.find_label(cell, task.judged) is not None for cell in values)
    return labels > 0.9 * len(values)


def _is_one_value_repeated(values: Sequence[object]) -> bool:
    return len(values) > 1 and len({cells.word(cell) for cell in values}) == 1


def _are_measurements(values: Sequence[object], task: Task) -> bool:
    """Numbers that cannot stand for classes, because some are decimals or all are too large."""
    try:
        numbers = [cells.number(cell) or 0.0 for cell in values]
    except Refusal:
        return False
    if not numbers:
        return False
    has_decimals = not all(number.is_integer() for number in numbers)
    return has_decimals or min(numbers) > len(task.labels)

"""How many rows a task has, and what about them would make a probe's accuracy misleading."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from evaluation.probing.tasks import SPLITS, Row, natural_order
from tercet.base.text import counted, quote

Sizes = dict[str, dict[str, int]]  # rows by class and then by split

_SPREADSHEET_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_ENOUGH_TO_TEST = 200
_CLASSES_TO_NAME = 5


def sizes(rows: Iterable[Row]) -> Sizes:
    counts = Counter((row.label, row.split) for row in rows)
    label_names = sorted({label_name for label_name, _ in counts}, key=natural_order)
    return {name: {split: counts[name, split] for split in SPLITS} for name in label_names}


def size_warnings(rows: Sequence[Row]) -> list[str]:
    """Sentences on whatever would make a probe's accuracy on these rows misleading."""
    table = sizes(rows)
    return [
        *_class_warnings(table),
        *_test_size_warnings(table),
        *_text_warnings(rows),
        *quoting_warnings(row.text for row in rows),
    ]


def quoting_warnings(texts: Iterable[str]) -> list[str]:
    """A spreadsheet wraps a text that holds a comma or a quote, and leaves no quote anywhere else."""
    quoted = [text for text in texts if '"' in text]
    is_telling = len(quoted) >= 3 or any('""' in text for text in quoted)
    if is_telling and all(map(_SPREADSHEET_QUOTED.fullmatch, quoted)):
        return ["A spreadsheet seems to have added quotes to this file. They were read as text."]
    return []


def _class_warnings(table: Sizes) -> Iterator[str]:
    if len(table) == 1:
        yield "There is only one class, so there is nothing to tell apart."
    for split in SPLITS:
        counts = [by_split[split] for by_split in table.values()]
        absent = [label_name for label_name, by_split in table.items() if not by_split[split]]
        if not any(counts):
            yield f"The {split} split is empty, and a probe needs all three."
        elif absent:
            named = ", ".join(map(quote, absent[:_CLASSES_TO_NAME]))
            unnamed = len(absent) - _CLASSES_TO_NAME
            more = f" and {unnamed:,} more" if unnamed > 0 else ""
            yield f"The {split} split has no rows of class {named}{more}."
        elif max(counts) > 1.1 * min(counts) + 1:
            yield (
                f"The {split} split is unbalanced, with {min(counts):,} to {max(counts):,} rows a class. "
                "Compare accuracy with that of the commonest class."
            )


def _test_size_warnings(table: Sizes) -> Iterator[str]:
    tested = sum(by_split["te"] for by_split in table.values())
    if 0 < tested < _ENOUGH_TO_TEST:
        # Half the width of Wilson's 95% interval, at its widest.
        margin = 100 * 0.98 / (tested + 1.96**2) ** 0.5
        yield (
            f"The test split has only {counted(tested, 'row')}, too few to mean much: "
            f"an accuracy may be off by {margin:.0f} points."
        )


def _text_warnings(rows: Sequence[Row]) -> Iterator[str]:
    texts_with_splits = {(" ".join(row.text.casefold().split()), row.split) for row in rows}
    splits_of_text = Counter(text for text, _ in texts_with_splits)
    leaked = sum(count > 1 for count in splits_of_text.values())
    if leaked:
        yield f"{counted(leaked, 'text is', 'texts are')} in two splits, which flatters a probe."
    if rows and all(row.text.isascii() and len(row.text.split()) == 1 for row in rows):
        yield "Every text is a single word. Check that the third column holds the text, not an id."

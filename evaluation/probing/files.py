"""Task files: headerless, never-quoted TSV of split, class, text and id. SentEval's lack the id."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from annotate.reading.limits import (
    MAX_NAME,
    MAX_ROWS,
    MAX_TEXT,
    TOO_MANY_ROWS,
)
from annotate.reading.report import Refusal
from evaluation.probing.lines import numbered_lines
from evaluation.probing.tasks import SPLITS, TASKS, ProbingError, Row, natural_order
from tercet.base.text import counted, fold, quote

_OTHER_NAMES = {"sentence_length": "sent_len"} | {task.title.lower(): name for name, task in TASKS.items()}
_COLUMNS = "A task file has split, class, text and optionally an id, with tabs between them."
_SPREADSHEET_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_ENOUGH_TO_TEST = 200


def read_task_file(path: Path, *, name: str = "", language: str = "", encoding: str = "") -> list[Row]:
    """Where the file has no ids, a row's id is its line number. `name` is what messages call the file."""
    name = name or path.name
    rows: list[Row] = []
    line_of: dict[str, int] = {}
    width = 0
    for number, line in numbered_lines(path, name=name, language=language, encoding=encoding):
        if not line.strip():
            continue
        cells = line.split("\t")
        while len(cells) > 3 and not cells[-1].strip():
            cells.pop()
        width = width or len(cells)
        try:
            row = _row(cells, width=width, number=number)
            if line_of.setdefault(row.id, number) != number:
                raise Refusal(f"The id {quote(row.id)} is also on line {line_of[row.id]}. Ids must differ.")
            if len(rows) == MAX_ROWS:
                raise Refusal(TOO_MANY_ROWS)
        except Refusal as refusal:
            raise ProbingError(f"{name}, line {number}: {refusal.problem.text}") from None
        rows.append(row)
    if not rows:
        raise ProbingError(f"{name} is empty. {_COLUMNS}")
    if any(" " in row.id for row in rows) and not any(" " in row.text.strip() for row in rows):
        raise ProbingError(f"{name}: The texts seem to be in the fourth column. Put the id after the text.")
    return rows


def task_bytes(rows: Iterable[Row]) -> bytes:
    lines = []
    for row in rows:
        line = "\t".join(row)
        if line.count("\t") != 3 or "\n" in line:
            raise ProbingError(f"Row {quote(row.id)} holds a tab or a line break, which a task file cannot.")
        lines.append(f"{line}\n")
    return "".join(lines).encode()


def task_name(file_name: str) -> str:
    """One of `TASKS` where the file is named for it, otherwise a slug of the file's name."""
    stem = Path(fold(file_name).removesuffix(".gz")).stem
    slug = "_".join(re.findall("[a-z0-9]+", stem))
    for spelling, name in ({name: name for name in TASKS} | _OTHER_NAMES).items():
        if f"_{spelling}_" in f"_{slug}_":
            return name
    return slug[:50].rstrip("_") or "task"


def sizes(rows: Iterable[Row]) -> dict[str, dict[str, int]]:
    """Rows by class and then by split."""
    counts = Counter((row.label, row.split) for row in rows)
    labels = sorted({label for label, _ in counts}, key=natural_order)
    return {label: {split: counts[label, split] for split in SPLITS} for label in labels}


def size_warnings(rows: Sequence[Row]) -> list[str]:
    """Sentences on whatever would make a probe's accuracy on these rows misleading."""
    table = sizes(rows)
    warnings = ["There is only one class, so there is nothing to tell apart."] if len(table) == 1 else []
    for split in SPLITS:
        counts = [by_split[split] for by_split in table.values()]
        if not any(counts):
            warnings.append(f"The {split} split is empty, and a probe needs all three.")
        elif absent := [quote(label) for label in table if not table[label][split]]:
            more = f" and {len(absent) - 5:,} more" if len(absent) > 5 else ""
            warnings.append(f"The {split} split has no rows of class {', '.join(absent[:5])}{more}.")
        elif max(counts) > 1.1 * min(counts) + 1:
            warnings.append(
                f"The {split} split is unbalanced, with {min(counts):,} to {max(counts):,} rows a class. "
                "Compare accuracy with that of the commonest class."
            )
    if 0 < (tested := sum(by_split["te"] for by_split in table.values())) < _ENOUGH_TO_TEST:
        # Half the width of Wilson's 95% interval, at its widest.
        margin = 100 * 0.98 / (tested + 1.96**2) ** 0.5
        warnings.append(
            f"The test split has only {counted(tested, 'row')}, too few to mean much: "
            f"an accuracy may be off by {margin:.0f} points."
        )
    splits_of = Counter(
        text for text, _ in {(" ".join(row.text.casefold().split()), row.split) for row in rows}
    )
    if leaked := sum(count > 1 for count in splits_of.values()):
        warnings.append(f"{counted(leaked, 'text is', 'texts are')} in two splits, which flatters a probe.")
    if rows and all(row.text.isascii() and len(row.text.split()) == 1 for row in rows):
        warnings.append("Every text is a single word. Check that the third column holds the text, not an id.")
    return warnings + quoting_warnings(row.text for row in rows)


def quoting_warnings(texts: Iterable[str]) -> list[str]:
    """A spreadsheet wraps a text that holds a comma or a quote, and leaves no quote anywhere else."""
    quoted = [text for text in texts if '"' in text]
    telling = len(quoted) >= 3 or any('""' in text for text in quoted)
    if telling and all(map(_SPREADSHEET_QUOTED.fullmatch, quoted)):
        return ["A spreadsheet seems to have added quotes to this file. They were read as text."]
    return []


def _row(cells: list[str], *, width: int, number: int) -> Row:
    if len(cells) not in (3, 4):
        raise Refusal(f"This has {counted(len(cells), 'column')}. {_COLUMNS}")
    row = Row(
        cells[0].strip().lower(), cells[1].strip(), cells[2], cells[3].strip() if cells[3:] else str(number)
    )
    if row.split not in SPLITS:
        advice = "Put the split in the first column, and remove any header or other row that is not a text."
        if row.split.startswith('"'):
            advice = "Save the file without quoting."
        raise Refusal(f"{quote(cells[0])} is not a split: tr, va or te. {advice}")
    if len(cells) != width:
        raise Refusal(
            f"This has {len(cells)} columns, but the first row has {width}. "
            "Give every row an id or none, and put no tab in a text."
        )
    for what, cell, limit in (
        ("class", row.label, MAX_NAME),
        ("text", row.text, MAX_TEXT),
        ("id", row.id, MAX_NAME),
    ):
        if not cell.strip():
            raise Refusal(f"The {what} is empty.")
        if len(cell) > limit:
            raise Refusal(f"The {what} is longer than the limit of {limit:,} characters.")
    return row

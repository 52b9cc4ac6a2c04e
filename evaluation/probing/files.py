"""Task files: headerless, never-quoted TSV of split, class, text and id. SentEval's lack the id."""

import re
from collections.abc import Iterable
from pathlib import Path

from annotate.reading.limits import MAX_NAME, MAX_ROWS, MAX_TEXT, TOO_MANY_ROWS
from annotate.reading.report import Refusal
from evaluation.probing.lines import numbered_lines
from evaluation.probing.tasks import SPLITS, TASKS, ProbingError, Row
from tercet.base.text import counted, fold, quote

# How a file's name may spell a task. The first that it holds wins.
_SPELLINGS = {
    **{name: name for name in TASKS},
    "sentence_length": "sent_len",
    **{task.title.lower(): name for name, task in TASKS.items()},
}
_COLUMNS = "A task file has split, class, text and optionally an id, with tabs between them."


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
            if row.id in line_of:
                raise Refusal(f"The id {quote(row.id)} is also on line {line_of[row.id]}. Ids must differ.")
            if len(rows) == MAX_ROWS:
                raise Refusal(TOO_MANY_ROWS)
        except Refusal as refusal:
            raise ProbingError(f"{name}, line {number}: {refusal.problem.text}") from None
        line_of[row.id] = number
        rows.append(row)
    if not rows:
        raise ProbingError(f"{name} is empty. {_COLUMNS}")
    ids_have_spaces = any(" " in row.id for row in rows)
    if ids_have_spaces and not any(" " in row.text.strip() for row in rows):
        raise ProbingError(f"{name}: The texts seem to be in the fourth column. Put the id after the text.")
    return rows


def task_bytes(rows: Iterable[Row]) -> bytes:
    lines = []
    for row in rows:
        line = "\t".join((row.split, row.label, row.text, row.id))
        if line.count("\t") != 3 or "\n" in line:
            raise ProbingError(f"Row {quote(row.id)} holds a tab or a line break, which a task file cannot.")
        lines.append(f"{line}\n")
    return "".join(lines).encode()


def stored_rows(content: str) -> list[Row]:
    """The rows of a file that `task_bytes` wrote, which need no checking."""
    rows = []
    for line in content.split("\n")[:-1]:
        split, label_name, text, row_id = line.split("\t")
        rows.append(Row(split=split, label=label_name, text=text, id=row_id))
    return rows


def task_name(file_name: str) -> str:
    """One of `TASKS` where the file is named for it, otherwise a slug of the file's name."""
    stem = Path(fold(file_name).removesuffix(".gz")).stem
    slug = "_".join(re.findall("[a-z0-9]+", stem))
    for spelling, name in _SPELLINGS.items():
        if f"_{spelling}_" in f"_{slug}_":
            return name
    return slug[:50].rstrip("_") or "task"


def _row(cells: list[str], *, width: int, number: int) -> Row:
    if len(cells) not in (3, 4):
        raise Refusal(f"This has {counted(len(cells), 'column')}. {_COLUMNS}")
    row_id = cells[3].strip() if len(cells) == 4 else str(number)
    row = Row(split=cells[0].strip().lower(), label=cells[1].strip(), text=cells[2], id=row_id)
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

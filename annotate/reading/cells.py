"""What one cell says."""

import math
import re
from typing import Any

from annotate.reading.limits import MAX_NAME, MAX_TEXT
from annotate.reading.report import Refusal
from annotate.reading.table import NoValue, is_empty
from annotate.tasks import UNDECIDED, Task
from tercet.base.text import fold, quote, suggest

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")
_YES = frozenset({"yes", "y", "true", "1", "ano", "pravda", "si", "vero"})
_NO = frozenset({"no", "n", "false", "0", "nie", "nepravda", "falso"})
# SNLI writes a dash, and the Hub -1, where there is no majority.
_UNDECIDED = frozenset({fold(UNDECIDED), "-", "-1", "nerozhodnute", "indeciso"})


def word(cell: Any) -> str:
    """A short value as text. pandas turns whole numbers into 1.0 as soon as one is missing."""
    if cell is None or cell != cell:  # only NaN differs from itself
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).strip()


def _check_value(cell: Any) -> None:
    if isinstance(cell, NoValue):
        raise Refusal(f"This cell holds {cell}. Mend it, or open the workbook in a spreadsheet and save it.")


def sentence(cell: Any) -> str:
    if type(cell) is str and len(cell) <= MAX_TEXT and cell.isprintable() and cell.strip():
        return cell  # as nearly all are
    _check_value(cell)
    if is_empty(cell):
        raise Refusal("This cell is empty. Fill it in or remove the row.")
    if not isinstance(cell, str):
        raise Refusal(
            f"{quote(str(cell))} is stored as a number, date or the like, and not as text. Make it text."
        )
    if len(cell) > MAX_TEXT:
        raise Refusal(f"This text is longer than the limit of {MAX_TEXT:,} characters.")
    return storable(cell)


def name(cell: Any) -> str:
    if type(cell) is str and len(cell) <= MAX_NAME and cell.isprintable():
        return cell.strip()
    _check_value(cell)
    if isinstance(cell, list | dict) and cell:
        raise Refusal("This cell holds several values where one name belongs.")
    text = "" if is_empty(cell) else word(cell)
    if len(text) > MAX_NAME:
        raise Refusal(f"This is longer than the limit of {MAX_NAME} characters for a name.")
    return storable(text)


def storable(cell: Any) -> Any:
    """The cell as JSON can hold it, if a database can."""
    if isinstance(cell, str):
        if found := _UNSTORABLE.search(cell):
            what = "a NUL character" if found[0] == "\0" else "half of a surrogate pair"
            raise Refusal(f"This cell holds {what}, which is not text. Remove it.")
        return cell
    if isinstance(cell, list | tuple):
        return [storable(part) for part in cell]
    if isinstance(cell, dict):
        return {storable(key): storable(part) for key, part in cell.items()}
    plain = cell is None or isinstance(cell, int) or (isinstance(cell, float) and math.isfinite(cell))
    return cell if plain else str(cell)


def find_label(cell: Any, task: Task) -> int | None:
    text = word(cell)
    found = task.find_label(text)
    if found is None and text.endswith((".0", ",0")):  # a grade that was saved as a decimal number
        return task.find_label(text[:-2])
    return found


def label(cell: Any, task: Task) -> int:
    found = find_label(cell, task)
    if found is not None:
        return found
    _check_value(cell)
    text = word(cell)
    advice = "Leave the cell empty for no vote." if is_undecided(text) else suggest(text, task.label_names)
    raise Refusal(f"{quote(text)} is not a label of this project. {advice}")


def number(cell: Any) -> float | None:
    if is_empty(cell):
        return None
    text = word(cell)
    # The length comes first, because the pattern takes quadratic time over a long run of digits.
    if len(text) > 100 or not _NUMBER.fullmatch(text):
        raise Refusal(f"{quote(text)} is not a number.")
    return float(text.replace(",", "."))


def is_undecided(cell: Any) -> bool:
    return fold(word(cell)) in _UNDECIDED


def yes_or_no(cell: Any) -> bool | None:
    text = fold(word(cell))
    if text in _YES:
        return True
    if text in _NO:
        return False
    return None


def listed(cell: Any) -> list[Any]:
    """The entries of a list, be it JSON's, Python's, NumPy's or just `a; b; c`."""
    if isinstance(cell, list):
        return cell
    text = word(cell)
    if text.startswith("[") and text.endswith("]"):
        # NumPy puts only spaces between the entries.
        text = re.sub(r"""(?<=['"\d])\s+(?=['"\d])""", ",", text[1:-1])
    entries = [entry.strip().strip("'\"") for entry in re.split("[,;|]", text)]
    return [None if entry in ("null", "None", "nan") else entry for entry in entries]

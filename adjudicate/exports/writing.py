"""Choosing a format, and putting an export in place whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from adjudicate.exports.card import WRITTEN
from adjudicate.exports.dataset import Dataset
from adjudicate.exports.files import ENDINGS, write_sheet
from adjudicate.exports.harness import write_tasks
from adjudicate.exports.hub import write_repository
from adjudicate.exports.rows import Sheet, gold_sheet, votes_sheet
from adjudicate.snapshots import ItemSnapshot
from adjudicate.verdicts import Status
from annotate.tasks.headings import with_id_and_split
from tercet.base.text import counted
from tercet.errors import TercetError

TABLES = ("gold", "votes")  # one file each. The other formats are folders
FORMATS = (*TABLES, "hf", "lm-eval")


class Exported(NamedTuple):
    notes: list[str]  # all that the user should be told
    guarded: int  # CSV cells that got an apostrophe


def export(
    dataset: Dataset, path: Path, *, format: str = "gold", exact: bool = False, only_gold: bool = False
) -> list[str]:
    """`write_export`, for a caller that needs only the notes."""
    return write_export(dataset, path, format=format, exact=exact, only_gold=only_gold).notes


def write_export(dataset: Dataset, path: Path, *, format: str, exact: bool, only_gold: bool) -> Exported:
    """Write a file, or for `hf` and `lm-eval` a folder or a .zip."""
    ending = path.suffix.lower()
    _check_target(path, format)
    statuses = dataset.summary.statuses
    items = statuses[Status.GOLD] if only_gold else dataset.summary.finished
    if not items and format not in TABLES:
        raise TercetError("No item is finished yet, so there is no dataset to export.")
    notes = [counts_note(dataset, items), *dataset.notes]
    if format == "votes" and dataset.summary.given:
        notes.append(
            f"Imported as final, and so with no votes to write: {counted(dataset.summary.given, 'item')}."
        )
    if only_gold:
        dataset = replace(dataset, only_gold=True, snapshots=partial(_gold_items, dataset))
    guarded = 0
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".tercet-") as scratch:
        draft = Path(scratch) / "draft"
        if format in TABLES:
            sheet = _sheet(dataset, format, ending)
            with draft.open("wb") as file:
                guarded = write_sheet(file, sheet, ending=ending, exact=exact)
            notes += guard_notes(guarded)
        else:
            draft.mkdir()
            notes += _write_folder(draft, dataset, format, path)
            if ending == ".zip":
                draft = Path(shutil.make_archive(str(draft), "zip", draft))
        _put_in_place(draft, path)
    return Exported(notes, guarded)


def _sheet(dataset: Dataset, format: str, ending: str) -> Sheet:
    task = dataset.task
    if format == "votes":
        with_extra = any(group.first for group in dataset.summary.groups)
        return votes_sheet(dataset.snapshots(), task=task, with_extra=with_extra)
    assert format == "gold", f"nothing writes the table {format}"
    if ending in (".jsonl", ".parquet"):
        return gold_sheet(
            dataset.snapshots(), task=task, typed=True, shown=with_id_and_split(task.export_columns)
        )
    return gold_sheet(dataset.snapshots(), task=task)


def counts_note(dataset: Dataset, items: int) -> str:
    rest = dataset.summary.finished - items
    not_gold = f" and {rest:,} not gold" if rest else ""
    return f"Wrote {counted(items, 'item')}; left out {dataset.pending:,} pending{not_gold}."


def guard_notes(guarded: int) -> list[str]:
    note = (
        f"Guarded {counted(guarded, 'cell')} with an apostrophe, so that no spreadsheet runs a formula. "
        "An exact CSV (--exact), XLSX, JSON Lines and Parquet keep every character."
    )
    return [note] if guarded else []


def _gold_items(dataset: Dataset) -> Iterator[ItemSnapshot]:
    return (item for item in dataset.snapshots() if item.verdict.status is Status.GOLD)


def _write_folder(folder: Path, dataset: Dataset, format: str, path: Path) -> list[str]:
    if format == "hf":
        write_repository(folder, dataset)
        unsaid = [topic for topic in WRITTEN if not dataset.written.get(topic)]
        if not unsaid:
            return []
        return [f"The card does not state: {', '.join(unsaid)}. See the Export page, or: tercet card"]
    assert format == "lm-eval", f"nothing writes the folder {format}"
    names, splits = write_tasks(folder, dataset)
    where = path.stem if path.suffix.lower() == ".zip" else path
    notes = [
        f"The tasks are {', '.join(names)}. Run: lm_eval --include_path {where} --tasks {names[-1]} --model …"
    ]
    notes += splits.notes()
    undecided = dataset.summary.statuses[Status.UNDECIDED]
    if undecided and not dataset.only_gold:
        notes.append(f"Of those items, {undecided:,} undecided have no answer and are left out too.")
    return notes


def _check_target(path: Path, format: str) -> None:
    if not path.parent.is_dir():
        raise TercetError(f"{path}: there is no folder {path.parent}.")
    ending = path.suffix.lower()
    if format in TABLES and (ending not in ENDINGS or path.is_dir()):
        raise TercetError(f"{path}: the name must end in {', '.join(ENDINGS)}, and be that of a file.")
    if format not in TABLES and ending != ".zip":
        if ending in ENDINGS or path.is_file():
            raise TercetError(f"{path}: the {format} format is a folder. Name a folder, or a .zip file.")
        # A clone of the Hub's repository may be the target, but nothing of the user's is overwritten.
        if path.is_dir() and any(not part.name.startswith(".") for part in path.iterdir()):
            raise TercetError(f"{path} is not empty. Name a new folder, or empty this one.")


def _put_in_place(draft: Path, path: Path) -> None:
    if draft.is_dir() and path.is_dir():
        for part in draft.iterdir():
            shutil.move(part, path)
    else:
        draft.replace(path)

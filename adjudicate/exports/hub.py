"""A dataset repository for the Hugging Face Hub."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import IO, Any

from adjudicate.exports.card import SplitFacts, write_card
from adjudicate.exports.dataset import Dataset
from adjudicate.exports.files import write_parquet
from adjudicate.exports.rows import Sheet, gold_sheet
from adjudicate.snapshots import DEFAULT_SPLIT, ItemSnapshot
from adjudicate.splits import in_usual_order
from adjudicate.stored_form import from_stored, to_stored
from adjudicate.summary import Group, summarise
from annotate.tasks.headings import beside_counts, count_headings


def write_repository(folder: Path, dataset: Dataset) -> None:
    groups: defaultdict[str, Counter[Group]] = defaultdict(Counter)
    origins: Counter[str] = Counter()
    # Read once and set aside, so that the card and the files agree although people go on voting.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
        for entry in dataset.snapshots():
            groups[entry.split or DEFAULT_SPLIT][entry.group] += 1
            for ballot in entry.votes:
                origins["here" if ballot.time else "imported"] += ballot.counted
                origins["author"] += ballot.by_author
            print(to_stored(entry._replace(votes=())), file=spool)
        _write(folder, dataset, spool, groups, origins)


def _write(
    folder: Path, dataset: Dataset, spool: IO[str], groups: dict[str, Counter[Group]], origins: Counter[str]
) -> None:
    task = dataset.task
    summary = summarise(sum(groups.values(), Counter()), task=task)
    shown = beside_counts(task.export_columns, task.label_names)
    counts = count_headings(task.label_names) if summary.votes else []
    columns = gold_sheet((), task=task, typed=True, shown=shown).columns | dict.fromkeys(counts, int)

    def rows(entries: Iterator[ItemSnapshot]) -> Iterator[dict[str, Any]]:
        for_rows, for_counts = tee(entries)
        sheet = gold_sheet(for_rows, task=task, typed=True, shown=shown)
        for row, entry in zip(sheet.rows, for_counts, strict=True):
            yield row | dict(zip(counts, entry.tally, strict=False))

    (folder / "data").mkdir()
    splits = []
    for split in in_usual_order(groups):
        with (folder / "data" / f"{split}-00000-of-00001.parquet").open("wb") as file:
            spool.seek(0)
            entries = (entry for entry in map(from_stored, spool) if (entry.split or DEFAULT_SPLIT) == split)
            size = write_parquet(file, Sheet(columns, rows(entries), {}))
        splits.append(SplitFacts(split, size, summarise(groups[split], task=task)))
    card = write_card(dataset, summary=summary, columns=columns, splits=splits, origins=origins)
    (folder / "README.md").write_text(card, encoding="utf-8")

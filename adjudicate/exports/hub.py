"""A dataset repository for the Hugging Face Hub."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import IO

from adjudicate.exports.card import Origins, SplitFacts, write_card
from adjudicate.exports.dataset import Dataset
from adjudicate.exports.files import write_parquet
from adjudicate.exports.rows import Row, Sheet, gold_sheet
from adjudicate.snapshots import DEFAULT_SPLIT, ItemSnapshot
from adjudicate.splits import in_usual_order
from adjudicate.stored_form import from_stored, to_stored
from adjudicate.summary import Group, summarise
from annotate.tasks.headings import beside_counts, count_headings


def write_repository(folder: Path, dataset: Dataset) -> None:
    groups: defaultdict[str, Counter[Group]] = defaultdict(Counter)
    origins = Origins()
    # Read once and set aside, so that the card and the files agree although people go on voting.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
        for item in dataset.snapshots():
            groups[item.split or DEFAULT_SPLIT][item.group] += 1
            for vote in item.votes:
                origins.add(vote)
            print(to_stored(item._replace(votes=())), file=spool)
        _write(folder, dataset, spool, groups, origins)


def _write(
    folder: Path, dataset: Dataset, spool: IO[str], groups: dict[str, Counter[Group]], origins: Origins
) -> None:
    task = dataset.task
    summary = summarise(sum(groups.values(), Counter()), task=task)
    shown = beside_counts(task.export_columns, task.label_names)
    counts = count_headings(task.label_names) if summary.votes else []
    columns = gold_sheet((), task=task, typed=True, shown=shown).columns | dict.fromkeys(counts, int)

    def rows(items: Iterator[ItemSnapshot]) -> Iterator[Row]:
        for_rows, for_counts = tee(items)
        sheet = gold_sheet(for_rows, task=task, typed=True, shown=shown)
        for row, item in zip(sheet.rows, for_counts, strict=True):
            yield row | dict(zip(counts, item.tally, strict=False))

    (folder / "data").mkdir()
    splits = []
    for split in in_usual_order(groups):
        with (folder / "data" / f"{split}-00000-of-00001.parquet").open("wb") as file:
            spool.seek(0)
            items = (item for item in map(from_stored, spool) if (item.split or DEFAULT_SPLIT) == split)
            size = write_parquet(file, Sheet(columns, rows(items), {}))
        splits.append(SplitFacts(split, size, summarise(groups[split], task=task)))
    card = write_card(dataset, summary=summary, columns=columns, splits=splits, origins=origins)
    (folder / "README.md").write_text(card, encoding="utf-8")

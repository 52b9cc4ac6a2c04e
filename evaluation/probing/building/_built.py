"""The tasks that a corpus gave, and the account of how."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from evaluation.probing.files import size_warnings, sizes
from evaluation.probing.tasks import SPLITS, TASKS, Row
from tercet.base.text import counted


@dataclass(frozen=True)
class Built:
    """In `report`, every text read is dropped once for all tasks, dropped for this one, or a row of it."""

    tasks: dict[str, list[Row]]
    report: dict[str, Any]

    def lines(self) -> Iterator[str]:
        usable = self.report["texts"] - sum(self.report["dropped"].values())
        yield f"Read {counted(self.report['texts'], 'text')}, of which {usable:,} can be used."
        yield from _account(self.report)
        for name, task in TASKS.items():
            yield ""
            if name not in self.tasks:
                yield f"{task.title} was not built. {self.report['skipped'][name]}"
                continue
            yield f"{task.title} ({name}.tsv): {counted(len(self.tasks[name]), 'row')}"
            yield from _table(sizes(self.tasks[name]))
            yield from _account(self.report["tasks"][name])
            yield from (f"  Warning: {warning}" for warning in size_warnings(self.tasks[name]))


def _account(part: dict[str, Any]) -> Iterator[str]:
    yield from (f"  {note}" for note in part["notes"])
    yield from (f"  Dropped {count:,}: {reason}." for reason, count in part["dropped"].items())


def _table(by_class: dict[str, dict[str, int]]) -> Iterator[str]:
    width = max(map(len, ["class", *by_class]))
    yield f"  {'class':<{width}}" + "".join(f"{split:>8}" for split in SPLITS)
    for label, counts in by_class.items():
        yield f"  {label:<{width}}" + "".join(f"{counts[split]:>8,}" for split in SPLITS)

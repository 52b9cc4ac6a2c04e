"""The tasks that a corpus gave, and the account of how."""

from collections.abc import Iterator
from dataclasses import dataclass

from evaluation.probing.reports import Account, BuildReport
from evaluation.probing.sizes import Sizes, size_warnings, sizes
from evaluation.probing.tasks import SPLITS, TASKS, Row
from tercet.base.text import counted


@dataclass(frozen=True)
class Built:
    """In `report`, every text read is dropped once for all tasks, dropped for this one, or a row of it."""

    tasks: dict[str, list[Row]]
    report: BuildReport

    def lines(self) -> Iterator[str]:
        usable = self.report["texts"] - sum(self.report["dropped"].values())
        yield f"Read {counted(self.report['texts'], 'text')}, of which {usable:,} can be used."
        yield from _account(self.report)
        for name, task in TASKS.items():
            yield ""
            if name not in self.tasks:
                yield f"{task.title} was not built. {self.report['skipped'][name]}"
                continue
            rows = self.tasks[name]
            yield f"{task.title} ({name}.tsv): {counted(len(rows), 'row')}"
            yield from _table(sizes(rows))
            yield from _account(self.report["tasks"][name])
            yield from (f"  Warning: {warning}" for warning in size_warnings(rows))


def _account(account: Account) -> Iterator[str]:
    yield from (f"  {note}" for note in account["notes"])
    yield from (f"  Dropped {count:,}: {reason}." for reason, count in account["dropped"].items())


def _table(by_class: Sizes) -> Iterator[str]:
    width = max(map(len, ["class", *by_class]))
    yield f"  {'class':<{width}}" + "".join(f"{split:>8}" for split in SPLITS)
    for label_name, counts in by_class.items():
        yield f"  {label_name:<{width}}" + "".join(f"{counts[split]:>8,}" for split in SPLITS)

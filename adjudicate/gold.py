"""The gold file: finished items under the task's own columns."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from adjudicate.verdicts import Status, Verdict, decide
from annotate.reading import Record
from annotate.tasks import Task


class Entry(NamedTuple):
    """An item with its verdict, wherever it came from."""

    id: str
    source: str
    split: str
    fields: dict[str, Any]
    tally: tuple[int, ...]
    verdict: Verdict


def record_entries(records: Iterable[Record], *, task: Task, votes: int | None = None) -> Iterator[Entry]:
    for number, record in enumerate(records, 1):
        tally = record.tally(task)
        verdict = decide(tally, wanted=votes or task.votes, given=record.given)
        yield Entry(record.id or str(number), record.source, record.split, record.fields, tally, verdict)


def gold_rows(entries: Iterable[Entry], *, task: Task) -> Iterator[dict[str, Any]]:
    for entry in entries:
        if entry.verdict.status is not Status.PENDING:
            values = {
                "id": entry.id,
                "source": entry.source,
                "split": entry.split,
                "label": entry.verdict.label_name(task),
                "gold": "Yes" if entry.verdict.status is Status.GOLD else "No",
                "status": entry.verdict.status.value,
                **entry.fields,
            }
            yield {heading: values[value] for heading, value in task.export_columns.items()}

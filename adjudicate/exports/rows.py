"""The columns and rows of each table that we export."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from adjudicate.snapshots import DEFAULT_SPLIT, ItemSnapshot
from adjudicate.verdicts import Status
from annotate.tasks import Task, headings
from tercet.errors import TercetError


class Sheet(NamedTuple):
    columns: dict[str, type]  # each heading, and the type of its values
    rows: Iterable[dict[str, Any]]
    # For a column of text, the columns of its offsets, which must move if the text does.
    offsets: dict[str, list[str]]


def label_type(task: Task) -> type:
    """Labels that are all numbers, as WiC's are, are published as numbers."""
    return (
        int if all(name.isdecimal() and str(int(name)) == name for name in task.judged.label_names) else str
    )


def gold_sheet(
    entries: Iterable[ItemSnapshot], *, task: Task, typed: bool = False, shown: dict[str, str] | None = None
) -> Sheet:
    """`typed` is for formats that know numbers; there Undecided is -1, as on the Hub.

    `shown` gives each heading with the value under it, where those are not the task's own.
    """
    shown = shown or task.export_columns
    numbers = {*task.offset_names, *(["label"] if typed and label_type(task) is int else [])}

    def rows() -> Iterator[dict[str, Any]]:
        for entry in entries:
            if entry.finished:
                label = entry.verdict.label_name(task)
                values = _item_values(entry) | {
                    "label": (int(label) if label.isdecimal() else -1) if "label" in numbers else label,
                    "gold": "Yes" if entry.verdict.status is Status.GOLD else "No",
                    "status": "ruled" if entry.verdict.ruled else entry.verdict.status.value,
                    "score": entry.score,
                }
                yield {heading: values[value] for heading, value in shown.items()}

    columns: dict[str, type] = {
        heading: int if value in numbers else float if value == "score" else str
        for heading, value in shown.items()
    }
    return Sheet(columns, rows(), _offsets(task, shown))


def votes_sheet(entries: Iterable[ItemSnapshot], *, task: Task, with_extra: bool = False) -> Sheet:
    """`with_extra` adds the column that marks extra votes."""
    shown = headings.item_headings(task.value_names)

    def rows() -> Iterator[dict[str, Any]]:
        for entry in entries:
            values = _item_values(entry)
            item = {heading: values[value] for heading, value in shown.items()}
            extra = entry.extra_votes()
            if extra and not with_extra:
                raise TercetError("An item got extra votes while this export was being made. Export again.")
            for place, ballot in enumerate(entry.votes):
                yield item | {
                    "voter": ballot.voter,
                    "label": task.label_names[ballot.label],
                    "by_author": ballot.by_author,
                    "counted": ballot.counted,
                    "time": ballot.time,
                    "seconds": ballot.seconds,
                    "manual_version": ballot.manual,
                    headings.EXTRA_VOTE: place in extra,
                }

    columns: dict[str, type] = {
        heading: int if value in task.offset_names else str for heading, value in shown.items()
    }
    columns |= headings.VOTE_COLUMNS
    if with_extra:
        columns[headings.EXTRA_VOTE] = bool
    return Sheet(columns, rows(), _offsets(task, shown))


def _item_values(entry: ItemSnapshot) -> dict[str, Any]:
    return {"id": entry.id, "split": entry.split or DEFAULT_SPLIT, "source": entry.source, **entry.fields}


def _offsets(task: Task, shown: dict[str, str]) -> dict[str, list[str]]:
    return {
        heading: [other for other, value in shown.items() if value in (target.start, target.end)]
        for heading, name in shown.items()
        if (target := task.targets.get(name))
    }

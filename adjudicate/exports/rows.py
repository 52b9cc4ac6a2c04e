"""The columns and rows of each table that we export."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from adjudicate.snapshots import DEFAULT_SPLIT, ItemSnapshot
from adjudicate.verdicts import Status
from annotate.tasks import Task, headings
from tercet.errors import TercetError

Row = dict[str, Any]  # each heading with its value; the task decides what the columns are


class Sheet(NamedTuple):
    columns: dict[str, type]  # each heading, and the type of its values
    rows: Iterable[Row]
    # For a column of text, the columns of its offsets, which must move if the text does.
    offsets: dict[str, list[str]]


def label_type(task: Task) -> type:
    """Labels that are all numbers, as WiC's are, are published as numbers."""
    all_numbers = all(name.isdecimal() and str(int(name)) == name for name in task.judged.label_names)
    return int if all_numbers else str


def gold_sheet(
    items: Iterable[ItemSnapshot], *, task: Task, typed: bool = False, shown: dict[str, str] | None = None
) -> Sheet:
    """`typed` is for formats that know numbers; there Undecided is -1, as on the Hub.

    `shown` gives each heading with the name of the value under it, where those are not the task's own.
    """
    shown = shown or task.export_columns
    numbered_labels = typed and label_type(task) is int

    def rows() -> Iterator[Row]:
        for item in items:
            if not item.finished:
                continue
            label_name = item.verdict.label_name(task)
            values = _item_values(item)
            values["label"] = _as_number(label_name) if numbered_labels else label_name
            values["gold"] = "Yes" if item.verdict.status is Status.GOLD else "No"
            values["status"] = "ruled" if item.verdict.ruled else item.verdict.status.value
            values["score"] = item.score
            yield {heading: values[name] for heading, name in shown.items()}

    types: dict[str, type] = {"score": float}
    types |= dict.fromkeys(task.offset_names, int)
    if numbered_labels:
        types["label"] = int
    columns = {heading: types.get(name, str) for heading, name in shown.items()}
    return Sheet(columns, rows(), _offsets(task, shown))


def votes_sheet(items: Iterable[ItemSnapshot], *, task: Task, with_extra: bool = False) -> Sheet:
    """`with_extra` adds the column that marks extra votes."""
    shown = headings.item_headings(task.value_names)

    def rows() -> Iterator[Row]:
        for item in items:
            values = _item_values(item)
            item_cells = {heading: values[name] for heading, name in shown.items()}
            extra = item.extra_votes()
            if extra and not with_extra:
                raise TercetError("An item got extra votes while this export was being made. Export again.")
            for index, vote in enumerate(item.votes):
                yield item_cells | {
                    "voter": vote.voter,
                    "label": task.label_names[vote.label],
                    "by_author": vote.by_author,
                    "counted": vote.counted,
                    "time": vote.time,
                    "seconds": vote.seconds,
                    "manual_version": vote.manual,
                    headings.EXTRA_VOTE: index in extra,
                }

    columns: dict[str, type] = {
        heading: int if name in task.offset_names else str for heading, name in shown.items()
    }
    columns |= headings.VOTE_COLUMNS
    if with_extra:
        columns[headings.EXTRA_VOTE] = bool
    return Sheet(columns, rows(), _offsets(task, shown))


def _item_values(item: ItemSnapshot) -> Row:
    return {"id": item.id, "split": item.split or DEFAULT_SPLIT, "source": item.source, **item.fields}


def _as_number(label_name: str) -> int:
    return int(label_name) if label_name.isdecimal() else -1


def _offsets(task: Task, shown: dict[str, str]) -> dict[str, list[str]]:
    offsets = {}
    for heading, name in shown.items():
        if target := task.targets.get(name):
            offsets[heading] = [other for other in shown if shown[other] in (target.start, target.end)]
    return offsets

"""Knowing Tercet's own exports, in which a heading such as "Label" is never in doubt."""

from collections.abc import Iterable, Iterator

from annotate.tasks import Task, headings


def exported_columns(columns: Iterable[str], task: Task) -> dict[str, str]:
    """If these include all the columns of an export of this task, the one that holds each value."""
    by_heading = {column.strip(): column for column in columns}
    for shown in _exports(task):
        if all(heading.strip() in by_heading for heading in shown):
            return {value: by_heading[heading.strip()] for heading, value in shown.items()}
    return {}


def _exports(task: Task) -> Iterator[dict[str, str]]:
    """Those with more columns come first, as they hold the headings of the others too."""
    yield headings.item_headings(task.value_names) | {name: name for name in ("voter", "label", "counted")}
    yield headings.with_id_and_split(task.export_columns)
    yield headings.beside_counts(task.export_columns, task.label_names)
    yield task.export_columns

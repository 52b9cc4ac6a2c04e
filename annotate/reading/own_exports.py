"""Knowing Tercet's own exports, in which a heading such as "Label" is never in doubt."""

from collections.abc import Collection, Iterable, Iterator

from annotate.reading.report import Refusal
from annotate.tasks import Task, headings


def exported_columns(columns: Iterable[str], task: Task) -> dict[str, str]:
    """If these include all the columns of an export of this task, the one that holds each value."""
    by_heading = {column.strip(): column for column in columns}
    for shown in _exports(task):
        if all(heading.strip() in by_heading for heading in shown):
            return {value: by_heading[heading.strip()] for heading, value in shown.items()}
    return {}


def check_texts_survived(columns: Collection[str], fields: dict[str, str]) -> None:
    """Version 0.1 wrote a vote's time, say, over a field of that name. `fields` has each one's column."""
    if all(heading in columns for heading in headings.VOTE_COLUMNS):
        for name, column in fields.items():
            if column in headings.VOTE_COLUMNS:
                raise Refusal(
                    "In an export of votes this column is about the vote, so the file seems to lack the field of "
                    "that name. Export it again, or say which column holds the field.",
                    column=column,
                    option=f"--map {name}=COLUMN",
                )


def _exports(task: Task) -> Iterator[dict[str, str]]:
    """Those with more columns come first, as they hold the headings of the others too."""
    yield headings.item_headings(task.value_names) | {"voter": "voter", "label": "label", "counted": ""}
    yield headings.with_id_and_split(task.export_columns)
    yield headings.beside_counts(task.export_columns, task.label_names)
    yield task.export_columns

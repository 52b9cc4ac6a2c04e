"""Reading a file of someone else's predictions: an id and a label for each item."""

import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from annotate.reading import ReadingOptions, Report, cells
from annotate.reading.columns import Columns, checked_mapping
from annotate.reading.formats import open_table
from annotate.reading.names import ROLES, plain
from annotate.reading.reader import describe_columns
from annotate.reading.report import Problem, Refusal
from annotate.reading.table import Table, is_empty
from annotate.tasks import Task
from tercet.text import quote

_PREDICTION = (
    "prediction",
    "predictions",
    "predicted",
    "predictedlabel",
    "pred",
    "ypred",
    "answer",
    "modeloutput",
)


class Predicted(NamedTuple):
    label: int | None = None
    score: float | None = None


def read_predictions(
    path: Path, *, name: str, task: Task, language: str, options: ReadingOptions | None = None
) -> tuple[dict[str, Predicted], list[str]]:
    """Each id that has a label or, for a graded task, a score; and the columns that those were read from."""
    options, report = options or ReadingOptions(), Report(name)
    known = frozenset([*ROLES["id"], *_PREDICTION, "label", "score", *map(plain, options.mapping.values())])
    answers = {}
    with tempfile.TemporaryDirectory(prefix="tercet-") as scratch:
        try:
            table = open_table(
                path,
                name=name,
                scratch=Path(scratch),
                known=known,
                task=task,
                language=language,
                options=options,
            )
            columns = Columns(
                describe_columns(table, report), checked_mapping(options, ["id", "label", "score"])
            )
            roles = _roles(columns, task)
            answers = _answers(table, roles, task, report)
            answers = {key: answer for key, answer in answers.items() if answer != Predicted()}
        except Refusal as refusal:
            report.error(refusal.problem, refusal.row)
    if not answers and not report.errors:
        report.error(Problem("There are no predictions in this file."))
    report.check()
    return answers, [column for role, column in roles.items() if column and role != "id"]


def _roles(columns: Columns, task: Task) -> dict[str, str]:
    if not (key := columns.take("id", ROLES["id"], best_first=True)):
        text = "No column holds the id. The gold export has the ids, as JSON Lines or Parquet."
        raise Refusal(text, option="--map id=COLUMN")
    score = columns.take("score", ROLES["score"]) if task.outcomes else ""
    label = columns.take("label", _PREDICTION)
    if not label and "label" not in columns.mapped:
        # Beside another column of labels, one called label is likely to hold the truth, and would score 100%.
        label = columns.take("label", ("label",))
        rivals = [c for c in columns.free if plain(c) != "gold" and _holds_labels(columns.samples[c], task)]
        if rivals or not (label or score):
            named = " and ".join(map(quote, filter(None, [label, *rivals])))
            text = f"The predictions could be in {named}." if rivals else "No column holds the predictions."
            raise Refusal(f"{text} Say which column to score.", option="--map label=COLUMN")
    return {"id": key, "label": label} | ({"score": score} if score else {})


def _holds_labels(values: list[Any], task: Task) -> bool:
    return sum(cells.find_label(value, task.judged) is not None for value in values) > 0.9 * len(values)


def _answers(table: Table, roles: dict[str, str], task: Task, report: Report) -> dict[str, Predicted]:
    answers: dict[str, Predicted] = {}
    for row, row_cells in table.rows():
        column = ""
        try:
            if isinstance(row_cells, Refusal):
                raise row_cells
            key = cells.name(row_cells.get(column := roles["id"]))
            if not key or key in answers:
                raise Refusal(f"The id {quote(key)} is given twice." if key else "This row has no id.")
            cell = row_cells.get(column := roles["label"]) if roles["label"] else None
            label = None if is_empty(cell) or cells.is_undecided(cell) else cells.label(cell, task.judged)
            score = cells.number(row_cells.get(column := roles["score"])) if "score" in roles else None
            answers[key] = Predicted(label, score)
        except Refusal as refusal:
            report.error(refusal.problem._replace(column=column), row)
    return answers

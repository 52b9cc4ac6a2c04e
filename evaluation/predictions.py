"""Reading a file of someone else's predictions: an id and a label for each item."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from annotate.reading import ReadingOptions, Report, cells
from annotate.reading.columns import Columns, checked_mapping, take_fields
from annotate.reading.formats import open_table
from annotate.reading.names import ROLES, plain
from annotate.reading.reader import describe_columns
from annotate.reading.report import Problem, Refusal
from annotate.reading.table import Table, is_empty
from annotate.tasks import Task
from tercet.text import quote

_PREDICTION = ("prediction", "predicted", "predictedlabel", "pred", "answer")


class Predicted(NamedTuple):
    label: int | None = None
    score: float | None = None


def read_predictions(
    path: Path, *, name: str, task: Task, language: str, options: ReadingOptions | None = None
) -> dict[str, Predicted]:
    """Each id with its label, its score for a graded task, or both."""
    options, report = options or ReadingOptions(), Report(name)
    known = frozenset([*ROLES["id"], *_PREDICTION, "label", "score", *map(plain, options.mapping.values())])
    answers = {}
    with tempfile.TemporaryDirectory(prefix="tercet-") as scratch:
        try:
            table = open_table(
                path, name=name, scratch=Path(scratch), known=known, language=language, options=options
            )
            columns = Columns(
                describe_columns(table, report), checked_mapping(options, ["id", "label", "score"])
            )
            roles = _roles(columns, task, report)
            answers = _answers(table, roles, task, report)
        except Refusal as refusal:
            report.error(refusal.problem, refusal.row)
    if not answers and not report.errors:
        report.error(Problem("There are no predictions under the header."))
    report.check()
    return answers


def _roles(columns: Columns, task: Task, report: Report) -> dict[str, str]:
    roles = take_fields(columns, {"id": ROLES["id"]}, report)
    # Beside a prediction, a column called label holds the truth.
    usual = _PREDICTION if any(plain(column) in _PREDICTION for column in columns.free) else ("label",)
    if task.outcomes and (score := columns.take("score", ROLES["score"])):
        return roles | {"score": score, "label": columns.take("label", usual)}
    return roles | take_fields(columns, {"label": usual}, report)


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

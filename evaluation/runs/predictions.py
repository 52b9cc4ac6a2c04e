"""Reading a file of someone else's predictions: an id and a label for each item."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from annotate.reading import ReadError, ReadingOptions, Report, cells
from annotate.reading.columns import Columns, checked_mapping
from annotate.reading.formats import open_table
from annotate.reading.names import ROLES, plain
from annotate.reading.reader import describe_columns
from annotate.reading.report import Problem, Refusal
from annotate.reading.table import Table, is_empty
from annotate.tasks import Task
from evaluation.runs.prediction_columns import (
    PREDICTION_HEADINGS,
    PredictionColumns,
    WhichColumn,
    choose_columns,
)
from tercet.base.text import quote


class Predicted(NamedTuple):
    label: int | None = None
    score: float | None = None


class ColumnInDoubt(ReadError):
    """The file can be scored once the user names one of `candidates`."""

    def __init__(self, report: Report, candidates: list[str]) -> None:
        super().__init__(report)
        self.candidates = candidates


def read_predictions(
    path: Path, *, name: str, task: Task, language: str, options: ReadingOptions | None = None
) -> tuple[dict[str, Predicted], list[str]]:
    """Each id that has a label or, for a graded task, a score; and the columns that those were read from."""
    options, report = options or ReadingOptions(), Report(name)
    known = frozenset(
        [*ROLES["id"], *PREDICTION_HEADINGS, "label", "score", *map(plain, options.mapping.values())]
    )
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
            chosen = choose_columns(columns, task)
            answers = _answers(table, chosen, task, report)
            answers = {key: answer for key, answer in answers.items() if answer != Predicted()}
        except WhichColumn as question:
            report.error(question.problem)
            raise ColumnInDoubt(report, question.candidates) from None
        except Refusal as refusal:
            report.error(refusal.problem, refusal.row)
    if not answers and not report.errors:
        report.error(Problem("There are no predictions in this file."))
    report.check()
    return answers, [column for column in (chosen.label, chosen.score) if column]


def _answers(table: Table, chosen: PredictionColumns, task: Task, report: Report) -> dict[str, Predicted]:
    answers: dict[str, Predicted] = {}
    for row, row_cells in table.rows():
        column = ""
        try:
            if isinstance(row_cells, Refusal):
                raise row_cells
            key = cells.name(row_cells.get(column := chosen.id))
            if not key or key in answers:
                raise Refusal(f"The id {quote(key)} is given twice." if key else "This row has no id.")
            label = _label(row_cells.get(column := chosen.label), task) if chosen.label else None
            score = cells.number(row_cells.get(column := chosen.score)) if chosen.score else None
            answers[key] = Predicted(label, score)
        except Refusal as refusal:
            report.error(refusal.problem._replace(column=column), row)
    return answers


def _label(cell: object, task: Task) -> int | None:
    if is_empty(cell) or cells.is_undecided(cell):
        return None
    try:
        return cells.label(cell, task.judged)
    except Refusal as refusal:
        raise Refusal(f"{refusal.problem.text} An empty cell counts as a wrong answer.") from None

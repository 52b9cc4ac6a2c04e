"""Reading a file of someone else's predictions: an id and a label for each item."""

import math
import tempfile
from collections.abc import Mapping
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
    which_of,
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
    path: Path,
    *,
    name: str,
    task: Task,
    language: str,
    options: ReadingOptions | None = None,
    true_scores: Mapping[str, float] | None = None,
) -> tuple[dict[str, Predicted], list[str]]:
    """Each id that has a label or, for a graded task, a score; and the columns that those were read from.

    `true_scores`, by id, tell a column that was copied from the release apart from a model's.
    """
    options = options or ReadingOptions()
    report = Report(name)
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
            score_was_guessed = chosen.label and chosen.score and "score" not in columns.mapped
            if score_was_guessed and _repeat_the_true_scores(answers, true_scores or {}):
                if "label" not in columns.mapped:
                    raise which_of(chosen.candidates, task)
                chosen = chosen._replace(score="")
                answers = {item_id: Predicted(answer.label) for item_id, answer in answers.items()}
            answers = {item_id: answer for item_id, answer in answers.items() if answer != Predicted()}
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
        column = ""  # the one being read, for a refusal to name
        try:
            if isinstance(row_cells, Refusal):
                raise row_cells
            column = chosen.id
            item_id = cells.name(row_cells.get(column))
            if not item_id:
                raise Refusal("This row has no id.")
            if item_id in answers:
                raise Refusal(f"The id {quote(item_id)} is given twice.")
            column = chosen.label
            label = _label(row_cells.get(column), task) if column else None
            column = chosen.score
            score = cells.number(row_cells.get(column)) if column else None
            answers[item_id] = Predicted(label, score)
        except Refusal as refusal:
            report.error(refusal.problem._replace(column=column), row)
    return answers


def _repeat_the_true_scores(answers: Mapping[str, Predicted], true_scores: Mapping[str, float]) -> bool:
    """Nearly all is enough, since a spreadsheet rounds, and votes may have changed since the export."""
    matches = [
        math.isclose(answer.score, true_scores[item_id], abs_tol=0.01)
        for item_id, answer in answers.items()
        if answer.score is not None and item_id in true_scores
    ]
    return sum(matches) > 0.9 * len(matches)


def _label(cell: object, task: Task) -> int | None:
    if is_empty(cell) or cells.is_undecided(cell):
        return None
    try:
        return cells.label(cell, task.judged)
    except Refusal as refusal:
        raise Refusal(f"{refusal.problem.text} An empty cell counts as a wrong answer.") from None

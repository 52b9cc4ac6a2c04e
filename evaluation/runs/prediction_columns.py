"""Which columns of a file hold the predictions.

People add a model's answers to the gold export. Its own Label and Score are then the truth, and would score 100%.
"""

from typing import NamedTuple

from annotate.reading import cells
from annotate.reading.columns import Columns
from annotate.reading.names import ROLES, field_names, plain
from annotate.reading.own_exports import exported_columns
from annotate.reading.report import Refusal
from annotate.tasks import Task
from evaluation.runs.rivals import is_rival
from tercet.base.text import quote

_MODELS_HEADINGS = (
    "prediction",
    "predictions",
    "predicted",
    "predictedlabel",
    "pred",
    "ypred",
    "modeloutput",
)
# Like "label", "answer" is also what many data sets call the truth.
PREDICTION_HEADINGS = (*_MODELS_HEADINGS, "answer")


class PredictionColumns(NamedTuple):
    id: str
    label: str  # empty if there are only scores
    score: str  # empty unless the task is graded
    candidates: list[str]  # all that could hold predictions, in the file's order


class WhichColumn(Refusal):
    """The user must say which of `candidates` to score."""

    def __init__(self, text: str, *, candidates: list[str], task: Task) -> None:
        option = "--map label=COLUMN or --map score=COLUMN" if task.outcomes else "--map label=COLUMN"
        super().__init__(f"{text} Say which column to score.", option=option)
        self.candidates = candidates


class _Survey(NamedTuple):
    """The columns that the user did not name, by what they seem to hold."""

    is_export: bool
    texts: list[str]  # the items' own
    free: list[str]  # all but the id, the texts and row numbers
    labels: list[str]  # called "label"
    scores: list[str]  # called "score" or the like, on a graded task
    named: list[str]  # called "prediction", "answer" or the like
    rivals: list[str]  # called something else, but they could hold a model's answers

    @property
    def candidates(self) -> list[str]:
        found = {*self.labels, *self.scores, *self.named, *self.rivals}
        return [column for column in self.free if column in found]


def choose_columns(columns: Columns, task: Task) -> PredictionColumns:
    """`columns` has the user's own choices, which always stand."""
    exported = exported_columns(columns.samples, task)
    columns.assume("id", exported.get("id", ""))
    id_column = columns.take("id", ROLES["id"], best_first=True)
    if not id_column:
        text = "No column holds the id. The gold export has the ids, as JSON Lines or Parquet."
        raise Refusal(text, option="--map id=COLUMN")
    survey = _survey(columns, task, exported)
    said = columns.mapped
    if said.get("label") or said.get("score"):
        labels, scores = _beside_the_users_choice(survey)
    else:
        # All that the user can have said is that the file has no labels, or no scores.
        if "label" in said:
            survey = survey._replace(named=[], labels=[])
        if "score" in said:
            survey = survey._replace(scores=[])
        if _label_is_in_doubt(survey) or _score_is_in_doubt(survey):
            raise which_of(survey.candidates, task)
        labels = survey.named or survey.labels
        scores = survey.scores

    def column_for(role: str, found: list[str]) -> str:
        if role in said:
            return said[role]
        filled = [column for column in found if columns.samples[column]] or found[:1]
        if len(filled) > 1:
            raise which_of(survey.candidates, task)
        return filled[0] if filled else ""

    label = column_for("label", labels)
    score = column_for("score", scores)
    if not (label or score):
        raise WhichColumn("No column holds the predictions.", candidates=survey.free, task=task)
    return PredictionColumns(id_column, label, score if task.outcomes else "", survey.candidates)


def which_of(candidates: list[str], task: Task) -> WhichColumn:
    text = f"The predictions could be in {' or '.join(map(quote, candidates))}."
    return WhichColumn(text, candidates=candidates, task=task)


def _survey(columns: Columns, task: Task, exported: dict[str, str]) -> _Survey:
    texts = _text_columns(columns, task, exported)
    free = [column for column in columns.free if column not in texts and not _is_filler(column, columns)]
    survey = _Survey(bool(exported), texts, free, labels=[], scores=[], named=[], rivals=[])
    for column in free:
        heading = plain(column)
        if column == exported.get("label") or heading == "label":
            survey.labels.append(column)
        elif task.outcomes and (column == exported.get("score") or heading in ROLES["score"]):
            survey.scores.append(column)
        elif heading in PREDICTION_HEADINGS:
            survey.named.append(column)
        elif is_rival(column, columns.samples[column], task=task, exported=exported):
            survey.rivals.append(column)
    return survey


def _beside_the_users_choice(survey: _Survey) -> tuple[list[str], list[str]]:
    """The columns of labels and of scores that are scored unnamed: those with no sign of holding the truth."""
    labels = survey.named
    if not (labels or survey.texts or survey.rivals or survey.scores):
        labels = survey.labels
    scores = [] if survey.is_export or survey.rivals or survey.labels else survey.scores
    return labels, scores


def _label_is_in_doubt(survey: _Survey) -> bool:
    if any(plain(column) in _MODELS_HEADINGS for column in survey.named):
        return False
    if survey.rivals:
        return True
    if survey.named:
        # It is "answer". Only in an export do we know that the "label" beside it is the truth.
        return bool(survey.labels) and not survey.is_export
    return len(survey.labels) > 1


def _score_is_in_doubt(survey: _Survey) -> bool:
    """Where the true labels stand beside the predictions, the scores may be the true ones too."""
    return bool(survey.scores and survey.named and (survey.labels or survey.is_export))


def _text_columns(columns: Columns, task: Task, exported: dict[str, str]) -> list[str]:
    """Those that repeat the items' texts. Unless this is an export, one called "answer" may be the model's."""
    if exported:
        return [exported[name] for name in task.value_names if name in exported]
    usual = {name for spellings in field_names(task).values() for name in spellings}
    usual.update(plain(name) for name in task.offset_names)
    usual -= {*PREDICTION_HEADINGS, "label"}
    return [column for column in columns.free if plain(column) in usual]


def _is_filler(column: str, columns: Columns) -> bool:
    """A column with no heading that is empty, or that numbers the rows as pandas and R do."""
    if not (column.startswith(("(column ", "Unnamed: ")) or column == "__index_level_0__"):
        return False
    values = [cells.word(cell) for cell in columns.samples[column]]
    return all(value.isdecimal() for value in values) and len(set(values)) == len(values)

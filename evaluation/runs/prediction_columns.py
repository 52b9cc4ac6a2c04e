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

PREDICTION_HEADINGS = (
    "prediction", "predictions", "predicted", "predictedlabel", "pred", "ypred", "answer", "modeloutput",
)  # fmt: skip


class PredictionColumns(NamedTuple):
    id: str
    label: str  # empty if there are only scores
    score: str  # empty unless the task is graded


class WhichColumn(Refusal):
    """The user must say which of `candidates` to score."""

    def __init__(self, text: str, *, candidates: list[str], task: Task) -> None:
        option = "--map label=COLUMN or --map score=COLUMN" if task.outcomes else "--map label=COLUMN"
        super().__init__(f"{text} Say which column to score.", option=option)
        self.candidates = candidates


def choose_columns(columns: Columns, task: Task) -> PredictionColumns:
    """`columns` has the user's own choices, which always stand."""
    exported = exported_columns(columns.samples, task)
    columns.assume("id", exported.get("id", ""))
    key = columns.take("id", ROLES["id"], best_first=True)
    if not key:
        text = "No column holds the id. The gold export has the ids, as JSON Lines or Parquet."
        raise Refusal(text, option="--map id=COLUMN")
    texts = _text_columns(columns, task, exported)
    free = [column for column in columns.free if column not in texts and not _is_filler(column, columns)]
    labels = [c for c in free if c == exported.get("label") or plain(c) == "label"]
    scores = [c for c in free if task.outcomes and (c == exported.get("score") or plain(c) in ROLES["score"])]
    rest = [column for column in free if column not in (*labels, *scores)]
    named = [column for column in rest if plain(column) in PREDICTION_HEADINGS]
    others = [
        c for c in rest if c not in named and is_rival(c, columns.samples[c], task=task, exported=exported)
    ]
    candidates = [column for column in free if column in (*labels, *scores, *named, *others)]

    def one(found: list[str], *, in_doubt: bool) -> str:
        filled = [column for column in found if columns.samples[column]] or found[:1]
        if len(filled) > 1 or in_doubt:
            text = f"The predictions could be in {' or '.join(map(quote, candidates))}."
            raise WhichColumn(text, candidates=candidates, task=task)
        return filled[0] if filled else ""

    said = columns.mapped
    if said.get("label") or said.get("score"):
        # What the user did not name is scored too only where the file shows no sign of holding the truth.
        is_plain = not (texts or others)
        label_beside = named or (labels if is_plain and not scores else [])
        score_beside = [] if exported or others or labels else scores
        label = said["label"] if "label" in said else one(label_beside, in_doubt=False)
        score = said["score"] if "score" in said else one(score_beside, in_doubt=False)
        return PredictionColumns(key, label, score if task.outcomes else "")
    if "label" in said:
        named, labels = [], []
    if "score" in said:
        scores = []
    label = one(named or labels, in_doubt=not named and (bool(others) or len(labels) > 1))
    score = one(scores, in_doubt=bool(scores and named and (labels or exported)))
    if not (label or score):
        raise WhichColumn("No column holds the predictions.", candidates=free, task=task)
    return PredictionColumns(key, label, score)


def _text_columns(columns: Columns, task: Task, exported: dict[str, str]) -> list[str]:
    """Those that repeat the items' texts. Unless this is an export, one called "answer" may be the model's."""
    if exported:
        return [exported[name] for name in task.value_names if name in exported]
    usual = {name for spellings in field_names(task).values() for name in spellings}
    usual = usual.union(map(plain, task.offset_names)).difference(PREDICTION_HEADINGS, ["label"])
    return [column for column in columns.free if plain(column) in usual]


def _is_filler(column: str, columns: Columns) -> bool:
    """A column with no heading that is empty, or that numbers the rows as pandas and R do."""
    if not (column.startswith(("(column ", "Unnamed: ")) or column == "__index_level_0__"):
        return False
    values = [cells.word(cell) for cell in columns.samples[column]]
    return all(value.isdecimal() for value in values) and len(set(values)) == len(values)

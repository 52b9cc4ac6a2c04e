"""Models that score questions, behind one small interface. Importing this loads neither torch nor Django."""

from evaluation.scorers._extra import missing_extra
from evaluation.scorers._interface import DTYPES, Answer, Question, Scorer, ScorerError
from evaluation.scorers._loading import load_scorer

__all__ = ["DTYPES", "Answer", "Question", "Scorer", "ScorerError", "load_scorer", "missing_extra"]

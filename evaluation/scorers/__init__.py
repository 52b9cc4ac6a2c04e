"""Models that score questions, behind one small interface. Importing this loads neither torch nor Django."""

from evaluation.pretrained.extra import missing_extra
from evaluation.pretrained.terms import DTYPES
from evaluation.scorers._interface import Answer, Question, Scorer, ScorerError
from evaluation.scorers._loading import load_scorer

__all__ = ["DTYPES", "Answer", "Question", "Scorer", "ScorerError", "load_scorer", "missing_extra"]

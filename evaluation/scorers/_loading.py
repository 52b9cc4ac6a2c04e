"""A scorer by its model's name."""

from evaluation.pretrained.loading import load, require_extra
from evaluation.scorers._interface import Scorer


def load_scorer(name: str, *, dtype: str = "", device: str = "", revision: str = "") -> Scorer:
    """The scorer for a hub name or a folder. The last model asked for stays loaded.

    Pass `details["revision"]` back as `revision` to get the same weights or a refusal.
    """
    require_extra()
    from evaluation.scorers._opening import open_scorer

    return load(open_scorer, name, dtype=dtype, device=device, revision=revision)

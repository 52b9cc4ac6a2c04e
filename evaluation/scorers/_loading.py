"""The one model that a process keeps loaded."""

import threading

from evaluation.scorers._extra import missing_extra
from evaluation.scorers._interface import Scorer, ScorerError

_loaded: dict[tuple[str, str, str, str], Scorer] = {}
_lock = threading.Lock()


def load_scorer(name: str, *, dtype: str = "", device: str = "", revision: str = "") -> Scorer:
    """The scorer for a hub name or a folder. The last model asked for stays loaded.

    Pass `details["revision"]` back as `revision` to get the same weights or a refusal.
    """
    if sentence := missing_extra():
        raise ScorerError(sentence)
    from evaluation.scorers import _devices, _files, _opening

    device = _devices.choose_device(device)
    dtype = _devices.choose_dtype(dtype, device)
    with _lock:
        _opening.silence_libraries()
        source = _files.locate(name, revision)
        key = (name, source.revision, dtype, device)
        if key not in _loaded:
            _loaded.clear()
            _devices.release_memory()
            _loaded[key] = _opening.open_scorer(source, dtype=dtype, device=device)
        return _loaded[key]

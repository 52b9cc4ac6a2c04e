"""The one model that a process keeps loaded, be it a scorer or an encoder."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from evaluation.pretrained.extra import missing_extra
from evaluation.pretrained.terms import ModelError

if TYPE_CHECKING:
    from evaluation.pretrained.files import Source

_Model = TypeVar("_Model")

_loaded: dict[tuple[object, ...], Any] = {}
_lock = threading.Lock()


def require_extra() -> None:
    if sentence := missing_extra():
        raise ModelError(sentence)


def load(
    opener: Callable[["Source", str, str], _Model], name: str, *, dtype: str, device: str, revision: str
) -> _Model:
    """What `opener` makes of the model's files, a dtype and a device. It is kept until another is asked for."""
    from evaluation.pretrained import devices, files, opening

    device = devices.choose_device(device)
    dtype = devices.choose_dtype(dtype, device)
    with _lock:
        opening.silence_libraries()
        source = files.locate(name, revision)
        key = (opener, name, source.revision, dtype, device)
        if key not in _loaded:
            _loaded.clear()
            devices.release_memory()
            _loaded[key] = opening.explained(lambda: opener(source, dtype, device), name, device)
        return _loaded[key]

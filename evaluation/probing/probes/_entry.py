"""The two ways in, which import torch only when called."""

from collections.abc import Callable, Sequence
from pathlib import Path

from evaluation.pretrained.loading import load, require_extra
from evaluation.probing.probes._interface import Encoder
from evaluation.probing.probes._splits import arrange
from evaluation.probing.results import TaskResult
from evaluation.probing.tasks import Row


def load_encoder(name: str, *, dtype: str = "", device: str = "", revision: str = "") -> Encoder:
    """The encoder for a hub name or a folder. The last model asked for, encoder or scorer, stays loaded.

    Pass `details["revision"]` back as `revision` to get the same weights or a refusal.
    """
    require_extra()
    from evaluation.probing.probes._opening import open_encoder

    return load(open_encoder, name, dtype=dtype, device=device, revision=revision)


def probe_task(
    rows: Sequence[Row],
    encoder: Encoder,
    *,
    seed: int = 0,
    scratch: Path | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> TaskResult:
    """Accuracy at every layer and pooling, beside four baselines, as plain data for JSON.

    `seed` draws the random encoder's weights. Vectors are held in a nameless file in `scratch`, or else in
    the system's temporary folder. `progress` is called after every batch and probe, and may raise to cancel.
    The seconds reported cover the trained and the random encoder together.
    """
    task = arrange(rows)
    from evaluation.probing.probes._run import run

    return run(task, encoder, seed=seed, scratch=scratch, progress=progress)

"""One probe: trained on tr, its penalty chosen on va, and only then marked on te."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from adjudicate.agreement import EstimateJson
from evaluation.metrics import share
from evaluation.pretrained.devices import is_out_of_memory, release_memory
from evaluation.probing.probes._logistic import logistic_path
from evaluation.probing.probes._splits import Task

PENALTIES = (10.0, 1.0, 0.1, 0.01, 0.001, 0.0001)


class Probe(NamedTuple):
    penalty: float
    validation: float
    validation_loss: float
    answers: NDArray[np.int64]  # for te

    @property
    def merit(self) -> tuple[float, float]:
        """Ties are common on a small va, and to give them to the first would favour early layers."""
        return self.validation, -self.validation_loss


def fit_probe(read: Callable[[], NDArray[np.float32]], task: Task, device: str = "cpu") -> Probe:
    """`read` gives a fresh matrix, with a row for each of the task's texts."""
    # Apple's GPUs have no float64, which finding the principal axes needs.
    if device.startswith("cuda"):
        try:
            return _fit_on(device, read(), task)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
        release_memory()
    return _fit_on("cpu", read(), task)


def _fit_on(device: str, vectors: NDArray[np.float32], task: Task) -> Probe:
    features = torch.from_numpy(vectors).to(device)
    labels = torch.from_numpy(task.labels[task.tr]).to(device)
    path = logistic_path(features, labels, classes=len(task.classes), penalties=PENALTIES)
    return tune(path, task)


def tune(path: Iterable[Tensor], task: Task) -> Probe:
    """The best on va, from each penalty's logits (class, row) for va and then te."""
    truth = torch.from_numpy(task.labels[task.va])
    probes = []
    for penalty, logits in zip(PENALTIES, path, strict=True):
        va, te = logits.T.cpu().tensor_split([len(truth)])
        right = int((va.argmax(1) == truth).sum())
        loss = float(torch.nn.functional.cross_entropy(va, truth))
        probes.append(Probe(penalty, right / len(truth), loss, te.argmax(1).numpy()))
    return max(probes, key=lambda probe: probe.merit)


def accuracy(answers: NDArray[np.int64], task: Task) -> EstimateJson:
    """On te."""
    right = int((answers == task.labels[task.te]).sum())
    return share(right, len(answers)).as_json()

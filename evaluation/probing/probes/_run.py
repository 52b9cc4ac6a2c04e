"""A task from its texts to its figures: the encoder, its random twin, and the baselines."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from evaluation.pretrained.devices import release_memory
from evaluation.probing.probes import _baselines
from evaluation.probing.probes._interface import POOLINGS, Encoder, Tokenized
from evaluation.probing.probes._splits import Task, weaknesses
from evaluation.probing.probes._tuning import PENALTIES, Probe, accuracy, fit_probe
from evaluation.probing.probes._vectors import vector_file
from evaluation.probing.results import LayerResult, TaskResult

# A step of progress is one text encoded. Fitting a probe takes about as long as encoding one text in this many.
_TEXTS_PER_FIT_STEP = 200


class _Features(NamedTuple):
    """Which vectors a probe reads."""

    layer: int
    pooling: str


_Probes = dict[_Features, Probe]


class _Meter:
    """Progress, and the seconds spent on each kind of work."""

    def __init__(self, progress: Callable[[int, int], None], *, texts: int, probes: int) -> None:
        self._progress = progress
        self._done = 0
        self._steps_a_fit = max(1, texts // _TEXTS_PER_FIT_STEP)
        # The encoder and its random twin do the same work. The bag of words is fitted once for each penalty.
        fits = 2 * probes + len(PENALTIES)
        self._total = 2 * texts + fits * self._steps_a_fit
        self.seconds = {"encoding": 0.0, "fitting": 0.0}

    def advance(self, steps: int) -> None:
        self._done += steps
        self._progress(self._done, self._total)

    def fitted(self) -> None:
        self.advance(self._steps_a_fit)

    @contextmanager
    def timing(self, work: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[work] += time.perf_counter() - start


def run(
    task: Task, encoder: Encoder, *, seed: int, scratch: Path | None, progress: Callable[[int, int], None]
) -> TaskResult:
    layers = encoder.details["layers"] + 1
    meter = _Meter(progress, texts=len(task.texts), probes=layers * len(POOLINGS))
    meter.advance(0)
    with meter.timing("encoding"):
        tokens = encoder.tokenize(task.texts)
    trained = _probe_layers(task, tokens, encoder, scratch, meter)
    untrained = _probe_layers(task, tokens, encoder.randomized(seed), scratch, meter)
    release_memory()
    with meter.timing("fitting"):
        answers = {
            "commonest": _baselines.commonest(task),
            "length": _baselines.length(task),
            "bag_of_words": _baselines.bag_of_words(task, after_fit=meter.fitted),
            "random_encoder": untrained[_best(untrained)].answers,
        }
    return {
        "sizes": task.sizes,
        "classes": task.classes,
        "layers": [_layer_result(features, trained, task) for features in trained],
        "best": _layer_result(_best(trained), trained, task),
        "random_layers": [_layer_result(features, untrained, task) for features in untrained],
        "baselines": {name: accuracy(given, task) for name, given in answers.items()},
        "warnings": tokens.warnings + weaknesses(task),
        "encoding_seconds": meter.seconds["encoding"],
        "fitting_seconds": meter.seconds["fitting"],
    }


def _probe_layers(
    task: Task, tokens: Tokenized, encoder: Encoder, scratch: Path | None, meter: _Meter
) -> _Probes:
    layers = encoder.details["layers"] + 1
    probes: _Probes = {}
    with vector_file(scratch, texts=len(task.texts), layers=layers, width=encoder.width) as file:
        with meter.timing("encoding"):
            for batch in encoder.encode(tokens.ids):
                file.append(batch)
                meter.advance(len(batch.indexes))
        with meter.timing("fitting"):
            for layer, pooling in product(range(layers), POOLINGS):
                read = partial(file.read, layer, pooling)
                probes[_Features(layer, pooling)] = fit_probe(read, task, encoder.details["device"])
                meter.fitted()
    return probes


def _best(probes: _Probes) -> _Features:
    return max(probes, key=lambda features: probes[features].merit)


def _layer_result(features: _Features, probes: _Probes, task: Task) -> LayerResult:
    probe = probes[features]
    return {
        "layer": features.layer,
        "pooling": features.pooling,
        "penalty": probe.penalty,
        "validation": probe.validation,
        "accuracy": accuracy(probe.answers, task),
    }

"""A task from its texts to its figures: the encoder, its random twin, and the baselines."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from evaluation.pretrained.devices import release_memory
from evaluation.probing.probes import _baselines
from evaluation.probing.probes._interface import POOLINGS, Encoder, Tokenized
from evaluation.probing.probes._splits import Task, weaknesses
from evaluation.probing.probes._tuning import PENALTIES, Probe, accuracy, fit_probe
from evaluation.probing.probes._vectors import vector_file

_Probes = dict[tuple[int, str], Probe]

# A step of progress is one text encoded. Fitting a probe takes about as long as encoding one text in this many.
_TEXTS_PER_FIT_STEP = 200


class _Meter:
    """Progress, and the seconds spent on each kind of work."""

    def __init__(self, progress: Callable[[int, int], None], *, texts: int, probes: int) -> None:
        self._progress, self._done = progress, 0
        self._fit = max(1, texts // _TEXTS_PER_FIT_STEP)
        self._total = 2 * texts + (2 * probes + len(PENALTIES)) * self._fit
        self.seconds = {"encoding": 0.0, "fitting": 0.0}

    def advance(self, steps: int) -> None:
        self._done += steps
        self._progress(self._done, self._total)

    def fitted(self) -> None:
        self.advance(self._fit)

    @contextmanager
    def timing(self, work: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[work] += time.perf_counter() - start


def run(
    task: Task, encoder: Encoder, *, seed: int, scratch: Path | None, progress: Callable[[int, int], None]
) -> dict[str, Any]:
    meter = _Meter(progress, texts=len(task.texts), probes=(encoder.details["layers"] + 1) * len(POOLINGS))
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
        "layers": [_entry(place, trained, task) for place in trained],
        "best": _entry(_best(trained), trained, task),
        "random_layers": [_entry(place, untrained, task) for place in untrained],
        "baselines": {name: accuracy(given, task) for name, given in answers.items()},
        "warnings": tokens.warnings + weaknesses(task),
        "encoding_seconds": meter.seconds["encoding"],
        "fitting_seconds": meter.seconds["fitting"],
    }


def _probe_layers(
    task: Task, tokens: Tokenized, encoder: Encoder, scratch: Path | None, meter: _Meter
) -> _Probes:
    layers, probes = encoder.details["layers"] + 1, {}
    with vector_file(scratch, texts=len(task.texts), layers=layers, width=encoder.width) as file:
        with meter.timing("encoding"):
            for batch in encoder.encode(tokens.ids):
                file.append(batch)
                meter.advance(len(batch.places))
        with meter.timing("fitting"):
            for place in product(range(layers), POOLINGS):
                probes[place] = fit_probe(partial(file.read, *place), task, encoder.details["device"])
                meter.fitted()
    return probes


def _best(probes: _Probes) -> tuple[int, str]:
    return max(probes, key=lambda place: probes[place].merit)


def _entry(place: tuple[int, str], probes: _Probes, task: Task) -> dict[str, Any]:
    probe = probes[place]
    return {
        "layer": place[0],
        "pooling": place[1],
        "penalty": probe.penalty,
        "validation": probe.validation,
        "accuracy": accuracy(probe.answers, task),
    }

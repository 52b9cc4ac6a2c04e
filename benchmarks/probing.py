"""Measure how fast probing encodes and fits, and how much memory it needs.

    python benchmarks/probing.py speed TASK_FILE
    python benchmarks/probing.py encoding TASK_FILE
    python benchmarks/probing.py memory TASK_FILE

speed     encodes 2,000 of the file's texts at every layer and pooling, writes the vectors to disk and fits
          every probe. Its rival is a plain padded pass over the same texts in file order, which pools and
          stores nothing, at whichever batch size was quickest on a trial. The two take turns, batch by batch,
          so that a busy spell on the machine slows both. Times leave out loading the model.
encoding  does the same, but fits no probes.
memory    probes 100,000 texts made from the file's words, and reports the peak of the whole process. To take
          minutes and not hours, the model and its random twin each read only a few full batches, and random
          numbers of the model's width stand in for the vectors of layers 0 and 1. Further layers would take
          more disk, but are read back one at a time.

All run in float32 on the CPU unless told otherwise. The exit status is 1 if a target is missed.
"""

import argparse
import os
import random
import resource
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from evaluation.probing.files import read_task_file
from evaluation.probing.probes import POOLINGS, Encoder, load_encoder, probe_task
from evaluation.probing.probes._interface import Batch
from evaluation.probing.probes._splits import Task, arrange
from evaluation.probing.probes._tuning import PENALTIES, fit_probe
from evaluation.probing.probes._vectors import VectorFile, vector_file
from evaluation.probing.results import EncoderDetails
from evaluation.probing.tasks import Row

_BATCH_SIZES = (8, 16, 32)
_TRIAL_TEXTS = 96
_SPEED_TARGET = 1.2
_MEMORY_TARGET = 4.0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=("speed", "encoding", "memory"))
    parser.add_argument("file", type=Path, help="a task file, such as bigram_shift.tsv")
    parser.add_argument("--texts", type=int, metavar="N", help="the targets are meant for the default")
    parser.add_argument("--model", default="google-bert/bert-base-uncased")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--dtype", default="float32")
    options = parser.parse_args()
    rows = read_task_file(options.file)
    encoder = load_encoder(options.model, device=options.device, dtype=options.dtype)
    print(f"{options.model}, {options.dtype}, {options.device}, {os.cpu_count()} cores", flush=True)
    if options.what == "memory":
        checks = _memory(rows, options.texts or 100_000, encoder)
    else:
        sample = _sample(rows, options.texts or 2000)
        checks = _speed(sample, options.model, encoder, fit=options.what == "speed")
    for figure, met in checks.items():
        print(f"  {'met' if met else 'MISSED':8}{figure}")
    return 0 if all(checks.values()) else 1


def _sample(rows: list[Row], count: int) -> list[Row]:
    """The same rows every time, in the file's order."""
    if len(rows) < count:
        sys.exit(f"The file has {len(rows):,} rows; name a larger one, or give --texts.")
    chosen = random.Random(0).sample(range(len(rows)), count)
    return [rows[index] for index in sorted(chosen)]


def _speed(rows: list[Row], name: str, encoder: Encoder, *, fit: bool) -> dict[str, bool]:
    """Each figure as a sentence, and whether it meets its target."""
    task = arrange(rows)
    layers = encoder.details["layers"] + 1
    rival = _PlainPass([row.text for row in rows], name, encoder.details)
    print(f"  {len(rows):,} texts, {len(task.classes)} classes")
    with vector_file(None, texts=len(rows), layers=layers, width=encoder.width) as file:
        encoding = _time_encoding(task, encoder, file, rival)
        ratio = rival.seconds / encoding
        figure = f"encoding is {ratio:.2f}× as fast as a plain pass (target {_SPEED_TARGET}×)"
        checks = {figure: ratio >= _SPEED_TARGET}
        if fit:
            fitting = _time_fitting(task, encoder, file)
            figure = f"fitting takes {fitting / encoding:.0%} of the time of encoding (target 100%)"
            checks[figure] = fitting <= encoding
    return checks


def _time_encoding(task: Task, encoder: Encoder, file: VectorFile, rival: "_PlainPass") -> float:
    start = time.perf_counter()
    ids = encoder.tokenize(task.texts).ids
    done = 0
    for batch in encoder.encode(ids):
        file.append(batch)
        done += len(batch.indexes)
        rival.catch_up(done)
    seconds = time.perf_counter() - start - rival.seconds
    print(
        f"  plain    {rival.seconds:8.1f} s for {rival.tokens:,} tokens with padding, in batches of {rival.size}"
    )
    print(f"  encoding {seconds:8.1f} s for {sum(map(len, ids)):,} tokens")
    return seconds


def _time_fitting(task: Task, encoder: Encoder, file: VectorFile) -> float:
    layers = encoder.details["layers"] + 1
    start = time.perf_counter()
    for layer, pooling in product(range(layers), POOLINGS):
        fit_probe(partial(file.read, layer, pooling), task, encoder.details["device"])
    seconds = time.perf_counter() - start
    print(f"  fitting  {seconds:8.1f} s for {layers} × {len(POOLINGS)} × {len(PENALTIES)} fits")
    return seconds


class _PlainPass:
    """Padded batches in file order, through the model as transformers loads it."""

    def __init__(self, texts: list[str], name: str, details: EncoderDetails) -> None:
        self.seconds = 0.0
        self.tokens = 0
        self._texts = texts
        self._done = 0
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = transformers.AutoModel.from_pretrained(name, dtype=getattr(torch, details["dtype"]))
        self._model = model.to(details["device"])
        self._read(texts[:8])
        self.size = min(_BATCH_SIZES, key=self._trial)

    def catch_up(self, done: int) -> None:
        start = time.perf_counter()
        while self._done < done:
            self.tokens += self._read(self._texts[self._done : self._done + self.size])
            self._done += self.size
        self.seconds += time.perf_counter() - start

    def _trial(self, size: int) -> float:
        texts = self._texts[:_TRIAL_TEXTS]
        start = time.perf_counter()
        for first in range(0, len(texts), size):
            self._read(texts[first : first + size])
        return time.perf_counter() - start

    @torch.inference_mode()
    def _read(self, texts: list[str]) -> int:
        batch = self._tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        # Reading a number makes a GPU finish.
        self._model(**batch.to(self._model.device)).last_hidden_state[0, 0, 0].item()
        return batch["input_ids"].numel()


class _StandIn:
    """A real encoder's tokenizer, weights and working memory, with made-up vectors."""

    def __init__(self, real: Encoder) -> None:
        self._real = real
        self.width = real.width
        self.tokenize = real.tokenize
        self.details = real.details | {"layers": 1}

    def randomized(self, seed: int) -> "_StandIn":
        return _StandIn(self._real.randomized(seed))

    def encode(self, ids: Sequence[NDArray[np.int32]]) -> Iterator[Batch]:
        for length in (128, 32, 8):
            next(self._real.encode([np.resize(ids[0], length)] * (1536 // length)))
        chance = np.random.default_rng(0)
        order = chance.permutation(len(ids)).tolist()
        for first in range(0, len(order), 64):
            indexes = order[first : first + 64]
            shape = (self.details["layers"] + 1, len(POOLINGS), len(indexes), self.width)
            yield Batch(indexes, chance.random(shape, dtype=np.float32))


def _memory(rows: list[Row], count: int, encoder: Encoder) -> dict[str, bool]:
    chance = random.Random(0)
    words = [word for row in rows for word in row.text.split()]
    made = []
    for number, row in enumerate(chance.choices(rows, k=count)):
        drawn = chance.choices(words, k=len(row.text.split()) - 1)
        # A word of its own, as links and names are, makes the bag of words grow as it would on real texts.
        text = " ".join([*drawn, f"#{number}"])
        made.append(row._replace(text=text, id=str(number)))
    result = probe_task(made, _StandIn(encoder))
    bytes_a_unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_a_unit / 1e9
    disk = count * len(result["layers"]) * encoder.width * 4 / 1e9
    print(f"  {count:,} texts, {len(result['classes'])} classes, {disk:.1f} GB of vectors on disk")
    return {f"{peak:.2f} GB of memory at the peak (target {_MEMORY_TARGET:.0f} GB)": peak <= _MEMORY_TARGET}


if __name__ == "__main__":
    sys.exit(main())

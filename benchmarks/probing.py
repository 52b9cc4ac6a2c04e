"""Measure how fast probing encodes and fits, and how much memory it needs.

    python benchmarks/probing.py speed TASK_FILE
    python benchmarks/probing.py memory TASK_FILE

speed   encodes 2,000 of the file's texts at every layer and pooling, writes the vectors to disk and fits
        every probe. Then it times a plain padded pass over the same texts in file order, which pools and
        stores nothing, at whichever batch size was quickest on a trial. Times leave out loading the model.
memory  probes 100,000 texts made from the file's words, and reports the peak of the whole process. To take
        minutes and not hours, the model and its random twin each read one full batch of every length up to
        64 tokens that is a multiple of 8, and random numbers of the same shape stand in for the vectors.

Both run in float32 on the CPU unless told otherwise. The exit status is 1 if a target is missed.
"""

import argparse
import os
import random
import resource
import sys
import time
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import torch
import transformers

from evaluation.probing.files import read_task_file
from evaluation.probing.probes import POOLINGS, load_encoder, probe_task
from evaluation.probing.probes._interface import Batch
from evaluation.probing.probes._splits import arrange
from evaluation.probing.probes._tuning import PENALTIES, fit_probe
from evaluation.probing.probes._vectors import vector_file
from evaluation.probing.tasks import Row

_BATCH_SIZES = (8, 16, 32)
_TRIAL_TEXTS = 128
_SPEED_TARGET = 1.2
_MEMORY_TARGET = 4.0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=("speed", "memory"))
    parser.add_argument("file", type=Path, help="a task file, such as bigram_shift.tsv")
    parser.add_argument("--texts", type=int, metavar="N", help="the targets are meant for the default")
    parser.add_argument("--model", default="google-bert/bert-base-uncased")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--dtype", default="float32")
    options = parser.parse_args()
    rows = read_task_file(options.file)
    encoder = load_encoder(options.model, device=options.device, dtype=options.dtype)
    print(f"{options.model}, {options.dtype}, {options.device}, {os.cpu_count()} cores", flush=True)
    if options.what == "speed":
        checks = _speed(rows, options.texts or 2000, options.model, encoder)
    else:
        checks = _memory(rows, options.texts or 100_000, encoder)
    for figure, met in checks.items():
        print(f"  {'met' if met else 'MISSED':8}{figure}")
    return 0 if all(checks.values()) else 1


def _speed(rows: list[Row], count: int, name: str, encoder) -> dict[str, bool]:
    if len(rows) < count:
        sys.exit(f"The file has {len(rows):,} rows; name a larger one, or give --texts.")
    rows = [rows[place] for place in sorted(random.Random(0).sample(range(len(rows)), count))]
    task, layers = arrange(rows), encoder.details["layers"] + 1
    with vector_file(None, texts=count, layers=layers, width=encoder.width) as file:
        start = time.perf_counter()
        ids = encoder.tokenize(task.texts).ids
        for batch in encoder.encode(ids):
            file.append(batch)
        encoding = time.perf_counter() - start
        for place in product(range(layers), POOLINGS):
            fit_probe(partial(file.read, *place), task, encoder.details["device"])
        fitting = time.perf_counter() - start - encoding
    print(f"  {count:,} texts, {sum(map(len, ids)):,} tokens, {len(task.classes)} classes")
    print(f"  encoding {encoding:8.1f} s")
    print(f"  fitting  {fitting:8.1f} s for {layers} × {len(POOLINGS)} × {len(PENALTIES)} fits", flush=True)
    plain = _plain_seconds([row.text for row in rows], name, encoder.details)
    return {
        f"encoding is {plain / encoding:.2f}× as fast as a plain pass (target {_SPEED_TARGET}×)": (
            plain / encoding >= _SPEED_TARGET
        ),
        f"fitting takes {fitting / encoding:.0%} of the time of encoding (target 100%)": fitting <= encoding,
    }


@torch.inference_mode()
def _plain_seconds(texts: list[str], name: str, details: dict) -> float:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name, dtype=getattr(torch, details["dtype"]))
    model.to(details["device"])

    def seconds(texts: list[str], size: int) -> float:
        start = time.perf_counter()
        for first in range(0, len(texts), size):
            batch = tokenizer(texts[first : first + size], padding=True, truncation=True, return_tensors="pt")
            # Reading a number makes a GPU finish.
            model(**batch.to(model.device)).last_hidden_state[0, 0, 0].item()
        return time.perf_counter() - start

    seconds(texts[:8], 8)
    trials = {size: seconds(texts[:_TRIAL_TEXTS], size) for size in _BATCH_SIZES}
    size = min(trials, key=trials.__getitem__)
    plain = seconds(texts, size)
    tried = ", ".join(f"{taken:.1f} s by {size}" for size, taken in trials.items())
    print(f"  plain    {plain:8.1f} s in batches of {size} (trial: {tried})")
    return plain


class _StandIn:
    """A real encoder's tokenizer, weights and working memory, with made-up vectors."""

    def __init__(self, real) -> None:
        self._real, self.details, self.width, self.tokenize = real, real.details, real.width, real.tokenize

    def randomized(self, seed: int) -> "_StandIn":
        return _StandIn(self._real.randomized(seed))

    def encode(self, ids):
        for length in range(64, 0, -8):
            next(self._real.encode([np.resize(ids[0], length)] * (1536 // length)))
        chance = np.random.default_rng(0)
        order = chance.permutation(len(ids)).tolist()
        for first in range(0, len(order), 64):
            places = order[first : first + 64]
            shape = (self.details["layers"] + 1, len(POOLINGS), len(places), self.width)
            yield Batch(places, chance.random(shape, dtype=np.float32))


def _memory(rows: list[Row], count: int, encoder) -> dict[str, bool]:
    chance, words = random.Random(0), [word for row in rows for word in row.text.split()]
    made = [
        Row(row.split, row.label, " ".join(chance.choices(words, k=len(row.text.split()))), str(number))
        for number, row in enumerate(chance.choices(rows, k=count))
    ]
    result = probe_task(made, _StandIn(encoder))
    peak = (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    )
    disk = count * len(result["layers"]) * encoder.width * 4 / 1e9
    print(f"  {count:,} texts, {len(result['classes'])} classes, {disk:.1f} GB of vectors on disk")
    return {f"{peak:.2f} GB of memory at the peak (target {_MEMORY_TARGET:.0f} GB)": peak <= _MEMORY_TARGET}


if __name__ == "__main__":
    sys.exit(main())

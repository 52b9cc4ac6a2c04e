"""Score WiC-ITA with lm-evaluation-harness and with Tercet, one after the other, and compare them.

    python -m venv /tmp/lm-eval
    /tmp/lm-eval/bin/pip install torch==2.13.0
    /tmp/lm-eval/bin/pip install "lm-eval[hf]==0.4.13"
    python benchmarks/scoring.py /tmp/lm-eval/bin/python FOLDER

FOLDER holds WiC-ITA's train.jsonl and test.jsonl. Both sides run on the CPU in float32. Times leave out
loading the model and the data; memory is the peak of the whole process. The exit status is 1 if a target
is missed. The speed targets are meant for the default numbers of items.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

_HERE = Path(__file__).resolve().parent
_MODEL = "HuggingFaceTB/SmolLM2-135M"
_SHOTS = "5"
_TOLERANCE = 1e-3


class _Case(NamedTuple):
    title: str
    sampler: str
    items: int
    target: float


class _Result(NamedTuple):
    seconds: float
    megabytes: float
    loglikelihoods: list[list[float]]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("lm_eval_python", type=Path, help="an interpreter that has lm-eval")
    parser.add_argument("data", type=Path, help="the WiC-ITA folder")
    parser.add_argument(
        "--fixed", type=int, default=100, metavar="N", help="items with fixed shots; 0 for none"
    )
    parser.add_argument(
        "--random", type=int, default=20, metavar="N", help="items with their own shots; 0 for none"
    )
    options = parser.parse_args()
    # Not resolved: a virtual environment's interpreter is a link out of it.
    python = options.lm_eval_python.absolute()
    data = options.data.absolute()
    for path in (python, data / "train.jsonl", data / "test.jsonl"):
        if not path.is_file():
            parser.error(f"{path} is not a file")
    cases = [
        _Case("Fixed shots", "first", options.fixed, 12),
        _Case("Shots per item", "random", options.random, 2.2),
    ]
    print(f"{_MODEL}, WiC-ITA, cloze-it, {_SHOTS} shots, float32, {os.cpu_count()} cores", flush=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        _release(data, folder)
        met = [
            _report(case, ours=_tercet(case, folder), theirs=_lm_eval(case, python, data, folder))
            for case in cases
            if case.items > 0
        ]
    return 0 if all(met) else 1


def _release(data: Path, folder: Path) -> None:
    tercet = [sys.executable, "-m", "tercet"]
    _run([*tercet, "create", "wic", "--task", "wic", "--language", "it"], folder)
    for split in ("train", "test"):
        _run(
            [*tercet, "import", "wic", str(data / f"{split}.jsonl"), "--split", split, "--label-is", "final"],
            folder,
        )
    _run([*tercet, "release", "wic"], folder)


def _tercet(case: _Case, folder: Path) -> _Result:
    options = f"--model {_MODEL} --prompt cloze-it --shots {_SHOTS} --sampler {case.sampler} --split test"
    options += f" --limit {case.items} --dtype float32 --json"
    printed, megabytes = _run([sys.executable, "-m", "tercet", "score", "wic@1", *options.split()], folder)
    return _result(printed, megabytes)


def _lm_eval(case: _Case, python: Path, data: Path, folder: Path) -> _Result:
    output = folder / "lm-eval.json"
    arguments = [python, _HERE / "scoring_lm_eval.py", _MODEL, data, _SHOTS, case.sampler, case.items, output]
    _, megabytes = _run([str(argument) for argument in arguments], folder)
    return _result(output.read_text(), megabytes)


def _result(printed: str, megabytes: float) -> _Result:
    run = json.loads(printed)
    return _Result(run["scoring_seconds"], megabytes, [item["loglikelihoods"] for item in run["items"]])


def _run(command: list[str], folder: Path) -> tuple[str, float]:
    """What the command printed, and its peak resident memory in megabytes."""
    # With these set, the run would go into a real site's database.
    environment = {
        name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")
    }
    environment |= {
        "TERCET_DATA_DIR": str(folder / "tercet"),
        "HF_DATASETS_CACHE": str(folder / "datasets"),
        "CUDA_VISIBLE_DEVICES": "",
    }
    with (folder / "stdout").open("w+b") as output, (folder / "stderr").open("w+b") as errors:
        process = subprocess.Popen(command, stdout=output, stderr=errors, env=environment, cwd=_HERE.parent)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{(folder / 'stderr').read_text()[-4000:]}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return (folder / "stdout").read_text(), usage.ru_maxrss * bytes_per_unit / 1e6


def _report(case: _Case, *, ours: _Result, theirs: _Result) -> bool:
    difference = max(
        abs(one - other)
        for our_item, their_item in zip(ours.loglikelihoods, theirs.loglikelihoods, strict=True)
        for one, other in zip(our_item, their_item, strict=True)
    )
    items = len(ours.loglikelihoods)
    ratio = theirs.seconds / ours.seconds
    memory = ours.megabytes / theirs.megabytes
    print(f"\n{case.title}, {items} items")
    for name, result in (("lm-eval", theirs), ("Tercet", ours)):
        print(
            f"  {name:8}{result.seconds:8.1f} s{items / result.seconds:8.3f} items/s{result.megabytes:7.0f} MB"
        )
    checks = {
        f"{ratio:.1f}× as fast (target {case.target}×)": ratio >= case.target,
        f"{memory:.0%} of the memory (target 100%)": memory <= 1,
        f"log-likelihoods within {difference:.1e} (target {_TOLERANCE:.0e})": difference <= _TOLERANCE,
    }
    for figure, met in checks.items():
        print(f"  {'met' if met else 'MISSED':8}{figure}", flush=True)
    return all(checks.values())


if __name__ == "__main__":
    sys.exit(main())

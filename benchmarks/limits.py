"""Small inputs that stand for vast ones, beside large ones that users really bring. It needs Linux.

python -m benchmarks.limits [--only PATTERN] [--code FOLDER] [--inputs FOLDER]

Each case runs the real command or route in a process of its own, on a new copy of a small project, and prints the
input's size, the process's peak memory, its seconds (start-up included) and what it said. The target for every
input but the `real` ones is 400 MB and a few seconds. A process is capped at 3 GB, and stopped after --seconds.
"""

import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks import limits_inputs as inputs

_ROOT = Path(__file__).resolve().parent.parent
_MEMORY_CAP = 3_000_000_000
_TERCET = ["-m", "tercet"]
_COMMANDS = {
    "import": [*_TERCET, "import", "pairs", "{}"],
    "real": [*_TERCET, "import", "pairs", "{}"],
    "adjudicate": [*_TERCET, "adjudicate", "{}", "--task", "nli4", "-o", "gold.csv"],
    "predictions": [*_TERCET, "score", "pairs@1", "--predictions", "{}"],
    "create": [*_TERCET, "create", "own", "--task", "{}"],
    "corpus": [*_TERCET, "probe", "build", "{}", "-o", "tasks", "--vocabulary", "vocab.txt"],
}
_ONE_OF_EACH = ["dictionary.parquet", "far-cell.xlsx", "objects.json.gz", "deep.jsonl"]


class _Result(NamedTuple):
    megabytes: float
    seconds: float
    processor_seconds: float
    outcome: str


def _cases() -> Iterator[tuple[str, str]]:
    """Each way in, with the name of an input."""
    groups: list[tuple[Sequence[str], Iterable[str]]] = [
        (["import"], inputs.TABLES),
        (["adjudicate", "preview", "api", "premises", "training", "predictions"], _ONE_OF_EACH),
        (["premises"], inputs.PREMISES),
        (["picture"], inputs.PICTURES),
        (["create"], inputs.TASKS),
        (["editor", "stored"], inputs.MANUALS),
        (["probing"], ["texts.txt.gz", "rows.txt.gz"]),
        (["corpus"], ["comments.conllu.gz"]),
        (["people"], [""]),
        (["real"], inputs.REAL),
    ]
    for ways, names in groups:
        yield from product(ways, names)


def _cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_CAP, _MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _run(arguments: list[str], *, folder: Path, code: Path, seconds: float) -> _Result:
    settings = {"PYTHONPATH": str(code), "TERCET_DATA_DIR": str(folder / "data"), "TMPDIR": str(folder)}
    start = time.perf_counter()
    with (folder / "log").open("w+") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", *arguments],
            cwd=folder,
            env=os.environ | settings | {"DATABASE_URL": "", "REDIS_URL": "", "HF_HUB_OFFLINE": "1"},
            stdout=log,
            stderr=log,
            preexec_fn=_cap_memory,
        )
        timer = threading.Timer(seconds, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        timer.cancel()
        taken = time.perf_counter() - start
        log.seek(0)
        lines = log.read().strip().splitlines() or [""]
    if taken >= seconds:
        outcome = "STOPPED"
    elif os.WIFSIGNALED(status) or any(line.startswith("Traceback") for line in lines):
        outcome = f"CRASHED: {lines[-1]}"
    elif status:
        outcome = f"refused: {lines[0]}"
    else:
        outcome = lines[-1]
    return _Result(usage.ru_maxrss / 1000, taken, usage.ru_utime + usage.ru_stime, outcome)


def _make_project(folder: Path, code: Path) -> None:
    """500 released items, and 1,000 imported voters for the People page."""
    folder.mkdir()
    (folder / "vocab.txt").write_text("a\n")
    rows = "".join(f"Premise {n // 2}.,Hypothesis.,Worker {n},Neutral\n" for n in range(1000))
    (folder / "votes.csv").write_text(f"premise,hypothesis,annotator,label\n{rows}")
    for command in ("create pairs --task nli4 --votes 2", "import pairs votes.csv", "release pairs"):
        outcome = _run([*_TERCET, *command.split()], folder=folder, code=code, seconds=60).outcome
        assert not outcome.startswith(("refused", "CRASHED", "STOPPED")), outcome


def _print_result(result: _Result, *, way: str, name: str, path: Path) -> None:
    size = f"{path.stat().st_size / 1000:,.0f} kB" if name else ""
    said = result.outcome.replace(f"{name}: ", "")[:110]
    figures = f"{size:>10} {result.megabytes:6,.0f} MB {result.seconds:6.1f} s"
    figures += f" ({result.processor_seconds:5.1f} s of CPU)"
    print(f"{way:11} {name:34} {figures}  {said}", flush=True)


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", help="a regular expression for the way in and the input")
    parser.add_argument("--code", type=Path, default=_ROOT, help="another checkout of Tercet to measure")
    parser.add_argument("--inputs", type=Path, help="a folder in which to keep the inputs between runs")
    parser.add_argument("--seconds", type=float, default=300)
    options = parser.parse_args()
    code = options.code.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        kept = (options.inputs or Path(scratch)).resolve()
        kept.mkdir(exist_ok=True)
        project = Path(scratch, "project")
        _make_project(project, code)
        for way, name in _cases():
            if not re.search(options.only, f"{way} {name}"):
                continue
            path = kept / name
            if not path.exists():
                # Elsewhere, as a child's peak memory starts from its parent's.
                subprocess.run([sys.executable, "-m", inputs.__name__, name, kept], cwd=_ROOT, check=True)
            command = _COMMANDS.get(way, [str(_ROOT / "benchmarks" / "limits_routes.py"), way, "{}"])
            folder = shutil.copytree(project, Path(scratch, "case"))
            arguments = [argument.replace("{}", str(path)) for argument in command]
            result = _run(arguments, folder=folder, code=code, seconds=options.seconds)
            shutil.rmtree(folder)
            _print_result(result, way=way, name=name, path=path)


if __name__ == "__main__":
    _main()

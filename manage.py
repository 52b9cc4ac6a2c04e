#!/usr/bin/env python3
"""Run Tercet from a checkout, installing it into .venv first where that is needed."""

import hashlib
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

_ROOT = Path(__file__).resolve().parent
_VENV = _ROOT / ".venv"
_PYTHON = _VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _has_project() -> bool:
    return any(metadata.distributions(name="tercet"))


def _install(extra: str) -> None:
    """Bring .venv up to date with pyproject.toml; do nothing if it already is."""
    digest = hashlib.sha256((_ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = _VENV / f"tercet-{extra}.sha256"
    if _PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing Tercet into {_VENV}. This happens again if pyproject.toml changes.", file=sys.stderr)
    steps = [[str(_PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]"]]
    if not _PYTHON.exists() or not any(_PYTHON.parent.glob("pip*")):
        steps.insert(0, [sys.executable, "-m", "venv", str(_VENV)])
    for step in steps:
        if subprocess.call(step, cwd=_ROOT, stdout=sys.stderr):
            sys.exit(f"Could not install Tercet. This step failed: {' '.join(step)}")
    stamp.write_text(digest)


def _restart_in_venv() -> None:
    command = [str(_PYTHON), str(_ROOT / "manage.py"), *sys.argv[1:]]
    if os.name == "nt":  # Windows has no true exec
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def _main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything has checked
        sys.exit("Tercet needs Python 3.11 or newer.")
    in_venv = Path(sys.prefix).resolve() == _VENV.resolve()
    if in_venv or not _has_project():
        runs_every_test = sys.argv[1:2] == ["test"] and "--all" in sys.argv
        _install("dev" if runs_every_test else "test")
        if not in_venv:
            _restart_in_venv()

    from tercet.cli import main

    main()


if __name__ == "__main__":
    _main()

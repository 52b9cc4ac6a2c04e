"""Whether the `models` extra is installed, and how to install it."""

import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

_CHECKOUT = Path(__file__).resolve().parents[2]
_PACKAGES = ("torch", "transformers>=5,<6")


def missing_extra() -> str:
    """Empty if models can be run here, otherwise a sentence with the command that makes it so."""
    if find_spec("torch") and find_spec("transformers"):
        return ""
    if not find_spec("pip") and shutil.which("uv"):
        command = ["uv", "pip", "install", "--python", sys.executable]
    else:
        command = [sys.executable, "-m", "pip", "install"]
    # Tercet is not on PyPI, where "tercet[models]" could name someone else's package.
    from_checkout = (_CHECKOUT / "pyproject.toml").is_file()
    command += ["-e", f"{_CHECKOUT}[models]"] if from_checkout else _PACKAGES
    return f"Running a model needs the models extra, so install it with: {_quoted(command)}"


def _quoted(command: list[str]) -> str:
    if os.name != "nt":
        return shlex.join(command)
    return " ".join(f'"{word}"' if "<" in word else subprocess.list2cmdline([word]) for word in command)

"""A set: the rows of several tasks, by the task's name."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from evaluation.probing.files import read_task_file, task_name
from evaluation.probing.tasks import TASKS, ProbingError, Row

_ENDINGS = (".tsv", ".txt", ".tsv.gz", ".txt.gz")
REPORT = "report.txt"  # what `probe build` writes beside the tasks
_OTHER_FILES = (".", "readme", "licen", REPORT)  # how their names begin


def read_set(files: Iterable[tuple[Path, str]], *, encoding: str = "") -> dict[str, list[Row]]:
    """Each file comes with the name that it goes by, which says what task it is."""
    tasks: dict[str, list[Row]] = {}
    came_from: dict[str, str] = {}
    for path, name in files:
        task = task_name(name)
        if task in tasks:
            raise ProbingError(f"{came_from[task]} and {name} are both named for the task {task}. Keep one.")
        tasks[task] = read_task_file(path, name=name, encoding=encoding)
        came_from[task] = name
    return {task: tasks[task] for task in in_usual_order(tasks)}


def task_files(path: Path) -> list[Path]:
    """The file itself, or those in a folder."""
    if not path.is_dir():
        return [path]
    found = [file for file in sorted(path.iterdir()) if _is_task_file(file)]
    if not found:
        raise ProbingError(f"{path} holds no .tsv or .txt task file. Make some with: tercet probe build")
    return found


def in_usual_order(names: Iterable[str]) -> list[str]:
    """The five tasks as `TASKS` lists them, and then any others by name."""
    rank = {name: index for index, name in enumerate(TASKS)}
    return sorted(names, key=lambda name: (rank.get(name, len(TASKS)), name))


def set_checksum(contents: Mapping[str, bytes]) -> str:
    """What `LC_ALL=C sha256sum *.tsv | sha256sum` prints among the set's files."""
    named = sorted((f"{task}.tsv", content) for task, content in contents.items())
    listing = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in named)
    return hashlib.sha256(listing.encode()).hexdigest()


def _is_task_file(file: Path) -> bool:
    name = file.name.lower()
    return name.endswith(_ENDINGS) and not name.startswith(_OTHER_FILES)

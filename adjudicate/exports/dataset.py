"""What an export is made from: a release, a live project or a file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from adjudicate.entries import Entry
from adjudicate.summary import Summary
from annotate.tasks import Prompt, Task


@dataclass(frozen=True, kw_only=True)
class Dataset:
    task: Task
    summary: Summary
    entries: Callable[[], Iterator[Entry]]  # the finished items to export, in import order
    pending: int
    wanted: int
    name: str = "dataset"
    title: str = ""
    language: str = ""
    release: str = ""  # its name and checksum, unless this is a live project
    excluded: int = 0
    set_aside: int = 0
    audit: dict[str, Any] | None = None
    only_gold: bool = False
    leads_voted: bool = False
    written: dict[str, str] = field(default_factory=dict)  # what the lead wrote for the card
    prompts: dict[str, Prompt] = field(default_factory=dict)
    results: Sequence[dict[str, Any]] = ()  # rows of a table of model scores
    notes: Sequence[str] = ()

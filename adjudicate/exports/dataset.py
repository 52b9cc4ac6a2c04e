"""What an export is made from: a release, a live project or a file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from adjudicate.snapshots import ItemSnapshot
from adjudicate.summary import Summary
from annotate.tasks import Prompt, Task


@dataclass(frozen=True, kw_only=True)
class Dataset:
    task: Task
    summary: Summary
    snapshots: Callable[[], Iterator[ItemSnapshot]]  # the finished items to export, in import order
    pending: int
    wanted: int
    name: str = "dataset"
    title: str = ""
    language: str = ""
    release: str = ""  # its name and checksum, unless this is a live project
    excluded: int = 0
    stranded: int = 0  # examples of the manual that are short of votes
    set_aside: int = 0
    votes_left_out: int = 0  # at import, for being more than an item wants
    audit: dict[str, Any] | None = None
    only_gold: bool = False
    leads_voted: bool = False
    written: dict[str, str] = field(default_factory=dict)  # what the lead wrote for the card
    prompts: dict[str, Prompt] = field(default_factory=dict)
    results: Sequence[dict[str, Any]] = ()  # rows of a table of model scores
    notes: Sequence[str] = ()

"""What an export is made from: a release, a live project or a file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from adjudicate.exports.rows import Row
from adjudicate.snapshots import ItemSnapshot
from adjudicate.statistics.audit import CardAudit
from adjudicate.summary import Summary
from annotate.tasks import Prompt, Task


class Account(NamedTuple):
    """What a dataset card owns up to, beyond what the items themselves show."""

    excluded: int = 0
    stranded: int = 0  # examples of the manual that are short of votes
    set_aside: int = 0
    votes_left_out: int = 0  # at import, for being more than an item wants
    audit: CardAudit | None = None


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
    account: Account = field(default_factory=Account)
    only_gold: bool = False
    leads_voted: bool = False
    written: dict[str, str] = field(default_factory=dict)  # what the lead wrote for the card
    prompts: dict[str, Prompt] = field(default_factory=dict)
    results: Sequence[Row] = ()  # a table of model scores
    notes: Sequence[str] = ()

"""What the builder is asked, and its account of what it did. The site stores both as JSON, under these keys."""

from typing import TypedDict


class BuildOptions(TypedDict):
    """The settings of `build_tasks` that the site offers."""

    seed: int
    max_rows: int
    vocabulary: str
    parser: str
    language: str


class Account(TypedDict):
    dropped: dict[str, int]  # texts, by the reason
    notes: list[str]


class BuildReport(Account):
    """Every text read is dropped here for all tasks, dropped in a task's own account, or a row of that task."""

    texts: int
    tasks: dict[str, Account]
    skipped: dict[str, str]  # why, for each task that was not built


class SetReport(BuildReport):
    """The report of a set that was built on the site."""

    options: BuildOptions

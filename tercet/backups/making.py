"""Making a backup on request, even of a site whose disk is full or read-only."""

from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from django.db import OperationalError, connection

from annotate.activity import Actor, record
from tercet.backups.rescuing import reading_without_writing
from tercet.base import datafolder
from tercet.base.backing_up import check_target, write_backup


class Backup(NamedTuple):
    rows: dict[str, int]  # by the name of each table
    is_logged: bool  # False if the site's disk did not take the activity log's entry


def make_backup(path: Path, *, by: Actor) -> Backup:
    check_target(path)
    # A site that has no key yet has signed nothing, so any will do.
    secret_key = datafolder.stored_secret_key() or datafolder.new_secret_key()
    if not _prepare():
        return Backup(_rescue(path, secret_key=secret_key), is_logged=False)
    rows = write_backup(path, secret_key=secret_key)
    try:
        record(by, "Made a backup")
    except OperationalError:
        return Backup(rows, is_logged=False)
    return Backup(rows, is_logged=True)


def _prepare() -> bool:
    """False if the data folder refused, and there is a database to rescue all the same."""
    try:
        datafolder.prepare()
    except (OSError, OperationalError):
        if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).is_file():
            raise
        return False
    return True


def _rescue(path: Path, *, secret_key: str) -> dict[str, int]:
    reading = reading_without_writing(scratch=path.parent) if connection.vendor == "sqlite" else nullcontext()
    with reading:
        datafolder.check_holds_a_site()
        return write_backup(path, secret_key=secret_key)

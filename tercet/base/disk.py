"""Knowing a full disk when it is the cause, under whichever name an error gives it."""

import errno
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from tercet.errors import TercetError

FULL = "The disk is full."

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_LEAST_BYTES = 1_000_000  # with less, one write succeeds and the next fails
_POSTGRES_DISK_FULL = "53100"
# How SQLite reports a disk that has no room for its -wal or -shm file.
_SQLITE_VAGUE = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
# PostgreSQL's disk cannot be measured from here, so its last refusal is believed for this long.
_BELIEVED_SECONDS = 30
_postgres_full_until = 0.0


class DiskFull(TercetError):
    """The request is sound, and can be made again once there is room."""


def is_full() -> bool:
    """Whether the data folder or the database has no room at this moment."""
    return time.monotonic() < _postgres_full_until or not all(map(_has_room, _own_folders()))


def is_writable() -> bool:
    return not any(map(_write_error, _own_folders()))


def caused(error: BaseException | None) -> bool:
    """Whether this error, or one that led to it, came from a full disk."""
    global _postgres_full_until
    if _from_postgres(error):
        _postgres_full_until = time.monotonic() + _BELIEVED_SECONDS
        return True
    return any(map(_means_no_room, _chain(error)))


def explain(error: BaseException, *, target: Path | None = None) -> str:
    """For a lead or an operator, as it names folders. `target` is a folder that the work also wrote to."""
    if _from_postgres(error):
        return f"{FULL} PostgreSQL has no room left. Make room on its server, and try again."
    folders = [target] if target else []
    folders += _own_folders()
    with suppress(OSError):  # no temporary folder has room
        folders.append(Path(tempfile.gettempdir()))
    # An error seldom says which file it was writing, and what was half written is gone by now.
    free = []
    for folder in dict.fromkeys(folders):
        with suppress(OSError):
            free.append(f"{shutil.disk_usage(folder).free // 1_000_000:,} MB in {folder}")
    advice = f"{FULL} Make room, and try again."
    return f"{advice} Free now: {'; '.join(free)}." if free else advice


def api_answer() -> dict[str, str]:
    """For any caller, so it names no folder. `code` tells it from other reasons to try again."""
    detail = _("The server's disk is full, so this could not be saved. Try again once there is room.")
    return {"detail": detail, "code": "disk_full"}


def _own_folders() -> list[Path]:
    folders = [Path(settings.DATA_DIR)]
    if connection.vendor == "sqlite":
        folders.append(Path(connection.settings_dict["NAME"]).parent)
    return list(dict.fromkeys(folders))


def _has_room(folder: Path) -> bool:
    # A data folder that could not even be made is judged by the folder that it would be in.
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    return shutil.disk_usage(existing).free >= _LEAST_BYTES and _write_error(existing) not in _NO_ROOM


def _write_error(folder: Path) -> int | None:
    """Only a write shows a quota, a disk that is out of inodes, or one that has turned read-only."""
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(bytes(4096))
    except OSError as error:
        return error.errno
    return None


def _means_no_room(error: BaseException) -> bool:
    if isinstance(error, sqlite3.Error):
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the higher bytes only say which call failed
        return code == sqlite3.SQLITE_FULL or (code in _SQLITE_VAGUE and is_full())
    if isinstance(error, FileNotFoundError) and "No usable temporary directory" in str(error):
        return is_full()
    return isinstance(error, DiskFull) or (isinstance(error, OSError) and error.errno in _NO_ROOM)


def _from_postgres(error: BaseException | None) -> bool:
    return any(getattr(link, "sqlstate", None) == _POSTGRES_DISK_FULL for link in _chain(error))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Libraries wrap the system's error in their own, and cleaning up after one often raises another."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__

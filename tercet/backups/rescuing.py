"""Reading a SQLite database whose folder is full or read-only."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import OperationalError, connection

from tercet.errors import TercetError


@contextmanager
def reading_without_writing(*, scratch: Path) -> Iterator[None]:
    """Point the connection at the same data, in a way that needs no room in the database's own folder.

    SQLite reads through an index file (-shm). While the site runs that file is there, and the database is
    read in place. If SQLite would have to make it, the database and its log of the latest commits (-wal)
    are copied into `scratch`. Opening it as `immutable` would need no copy, but leaves those commits out.
    """
    database = Path(connection.settings_dict["NAME"]).resolve()
    with _connected_to(f"{database.as_uri()}?mode=ro"):
        if _answers():
            yield
            return
    with tempfile.TemporaryDirectory(dir=scratch, prefix=".backup-") as folder:
        before = _stamps(database)
        for path in before:
            shutil.copyfile(path, Path(folder) / path.name)
        if _stamps(database) != before:
            raise TercetError("The database changed while it was being copied. Stop the site, and try again.")
        with _connected_to(str(Path(folder) / database.name)):
            yield


@contextmanager
def _connected_to(name: str) -> Iterator[None]:
    usual = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = name
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = usual


def _answers() -> bool:
    try:
        connection.introspection.table_names()
    except OperationalError:
        return False
    return True


def _stamps(database: Path) -> dict[Path, tuple[int, int]]:
    files = [database.with_name(database.name + ending) for ending in ("", "-wal", "-journal")]
    return {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in files if path.exists()}

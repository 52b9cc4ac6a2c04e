"""The folder that holds a site's database, secret key and uploads."""

import secrets
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from tercet.backups.writing import write_backup
from tercet.errors import TercetError

_held: list[object] = []


def folder(name: str = "") -> Path:
    """The data folder, or a folder in it, made if need be and private to its owner."""
    root = Path(settings.DATA_DIR)
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    (root / name).mkdir(mode=0o700, exist_ok=True)
    return root / name


def clear_old(name: str) -> None:
    """Remove the files in one of the passing folders that are over a day old."""
    for path in folder(name).iterdir():
        with suppress(FileNotFoundError):  # another process was quicker
            if path.stat().st_mtime < time.time() - 24 * 3600:
                path.unlink()


def prepare(*, back_up: bool = True) -> None:
    """Make the data folder and bring the database up to date. Safe to call from several processes."""
    with FileLock(folder() / "migrate.lock"):
        if connection.vendor == "sqlite" and not (path := Path(connection.settings_dict["NAME"])).exists():
            path.touch(mode=0o600)  # the folder may be an operator's own, and open to others
        executor = MigrationExecutor(connection)
        applied, graph = executor.loader.applied_migrations, executor.loader.graph
        if unknown := sorted(set(applied) - set(graph.nodes)):
            raise TercetError(
                f"This database was last used by a later Tercet ({'.'.join(unknown[-1])} is unknown here). "
                "Upgrade this one, or restore a backup from before the upgrade into an empty data folder."
            )
        if executor.migration_plan(graph.leaf_nodes()):
            if back_up and applied and connection.vendor == "sqlite":
                print(f"The database is backed up as {keep_backup('before-upgrade')}.", file=sys.stderr)
            print("Preparing the database…", file=sys.stderr)
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def keep_backup(occasion: str) -> Path:
    path = folder("backups") / f"{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    write_backup(path)
    return path


def mark_in_use() -> None:
    """For as long as this process lives. The system drops the lock however it ends."""
    lock = FileLock(folder("running") / secrets.token_hex(8), thread_local=False)
    lock.acquire()
    _held.append(lock)


def check_not_in_use() -> None:
    for path in folder("running").iterdir():
        try:
            FileLock(path, blocking=False).acquire().lock.release()
        except Timeout:
            raise TercetError("The site or a worker is running on this data folder. Stop it first.") from None
        path.unlink(missing_ok=True)


@cache
def secret_key() -> str:
    """This site's secret key, generated on first use."""
    path = folder() / "secret-key"
    with FileLock(folder() / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()


def replace_secret_key(key: str) -> None:
    secret_key()  # which makes the file private
    (folder() / "secret-key").write_text(key)
    secret_key.cache_clear()


def remember_address(url: str) -> None:
    (folder() / "address").write_text(url)


def site_address() -> str:
    """Where printed links point: the public URL, or else where the site was last served."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    path = folder() / "address"
    return path.read_text() if path.exists() else "http://127.0.0.1:8000"

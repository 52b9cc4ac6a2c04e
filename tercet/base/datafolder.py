"""The folder that holds a site's database, secret key and uploads."""

import secrets
import shutil
import sys
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock, Timeout

from tercet.base.backing_up import write_backup
from tercet.errors import TercetError

_held: list[object] = []  # locks, which would be released if nothing referred to them


def folder(name: str = "") -> Path:
    """The data folder, or a folder in it, made if need be and private to its owner."""
    root = Path(settings.DATA_DIR)
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    (root / name).mkdir(mode=0o700, exist_ok=True)
    return root / name


def clear_old(name: str) -> None:
    """Remove what is over a day old from one of the passing folders."""
    for path in folder(name).iterdir():
        with suppress(FileNotFoundError):  # another process was quicker
            if path.stat().st_mtime > time.time() - 24 * 3600:
                continue
            if path.is_dir():  # the draft of an export that was stopped midway
                shutil.rmtree(path)
            else:
                path.unlink()


def prepare(*, back_up: bool = True) -> None:
    """Make the data folder and bring the database up to date. Safe to call from several processes."""
    with FileLock(folder() / "migrate.lock"):
        if connection.vendor == "sqlite":
            database = Path(connection.settings_dict["NAME"])
            if not database.exists():
                database.touch(mode=0o600)  # the folder may be an operator's own, and open to others
        executor = MigrationExecutor(connection)
        _refuse_later_version(executor.loader)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if back_up and executor.loader.applied_migrations and connection.vendor == "sqlite":
                backup = keep_backup("before-upgrade")
                print(f"The database is backed up as {backup}.", file=sys.stderr)
            print("Preparing the database…", file=sys.stderr)
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def check_holds_a_site() -> None:
    """For reading a database that could not be prepared: it may be of an earlier version, but of no later one."""
    loader = MigrationLoader(connection)
    _refuse_later_version(loader)
    if not any(app == "annotate" for app, _ in loader.applied_migrations):
        raise TercetError(f"There is no site here. Is {settings.DATA_DIR} the data folder that you meant?")


def _refuse_later_version(loader: MigrationLoader) -> None:
    unknown = sorted(set(loader.applied_migrations) - set(loader.graph.nodes))
    if unknown:
        raise TercetError(
            f"This database was last used by a later Tercet ({'.'.join(unknown[-1])} is unknown here). "
            "Upgrade this one, or restore a backup from before the upgrade into an empty data folder."
        )


def keep_backup(occasion: str) -> Path:
    path = folder("backups") / f"{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    write_backup(path, secret_key=secret_key())
    return path


def mark_in_use() -> None:
    """For as long as this process lives. The system drops the lock however it ends."""
    lock = FileLock(folder("running") / secrets.token_hex(8), thread_local=False)
    lock.acquire()
    _held.append(lock)


def check_not_in_use() -> None:
    for path in folder("running").iterdir():
        lock = FileLock(path, blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise TercetError("The site or a worker is running on this data folder. Stop it first.") from None
        lock.release()
        path.unlink(missing_ok=True)


@cache
def secret_key() -> str:
    """This site's secret key, generated on first use."""
    with FileLock(folder() / "secret-key.lock"):
        if not stored_secret_key():
            _write_whole("secret-key", new_secret_key())
        return stored_secret_key()


def stored_secret_key() -> str:
    """Nothing if the site has none yet. This writes nothing to the data folder."""
    return _read("secret-key")


def new_secret_key() -> str:
    return secrets.token_urlsafe(50)


def replace_secret_key(key: str) -> None:
    _write_whole("secret-key", key)
    secret_key.cache_clear()


def hold_address() -> bool:
    """Keep later sites from changing the address while this process lives. False if another holds it."""
    lock = FileLock(folder() / "address.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    _held.append(lock)
    return True


def claim_address(url: str) -> bool:
    """Make printed links point here. If another site is running on this folder, they do once that one ends."""

    def succeed_the_other() -> None:
        while not hold_address():
            time.sleep(1)
        _remember_address(url)

    if hold_address():
        _remember_address(url)
        return True
    threading.Thread(target=succeed_the_other, daemon=True).start()
    return False


def site_address() -> str:
    """Where printed links point: the public URL, or else where the site was last served."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    return _read("address") or "http://127.0.0.1:8000"


def _remember_address(url: str) -> None:
    if _read("address") != url:  # so that a site can start again on a disk that is nearly full
        _write_whole("address", url)


def _read(name: str) -> str:
    try:
        return (Path(settings.DATA_DIR) / name).read_text().strip()
    except FileNotFoundError:
        return ""


def _write_whole(name: str, text: str) -> None:
    """A private file. A full disk leaves the old text in it, where writing in place would leave none."""
    draft = folder() / f".{name}-{secrets.token_hex(4)}"
    try:
        draft.touch(mode=0o600)
        draft.write_text(text)
        draft.replace(folder() / name)
    finally:
        draft.unlink(missing_ok=True)

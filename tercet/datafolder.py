"""The folder that holds a site's database, secret key and uploads."""

import secrets
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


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


def prepare() -> None:
    """Make the data folder and bring the database up to date. Safe to call from several processes."""
    with FileLock(folder() / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Preparing the database…", file=sys.stderr)
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


@cache
def secret_key() -> str:
    """This site's secret key, generated on first use."""
    path = folder() / "secret-key"
    with FileLock(folder() / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()


def remember_address(url: str) -> None:
    (folder() / "address").write_text(url)


def site_address() -> str:
    """Where printed links point: the public URL, or else where the site was last served."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    path = folder() / "address"
    return path.read_text() if path.exists() else "http://127.0.0.1:8000"

"""Writing a backup of one moment, without making any voter wait."""

import io
import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from tercet.base import archive
from tercet.errors import TercetError

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=archive.to_json).encode


def check_target(path: Path) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise TercetError(f"{path} cannot be written. Name a file in a folder that exists, such as site.zip.")
    if path.exists() and not _is_backup(path):
        raise TercetError(
            f"{path} exists and is not a backup, so it was not overwritten. Choose another name."
        )


def write_backup(path: Path, *, secret_key: str) -> dict[str, int]:
    """Returns the rows of each table. The file appears whole or not at all, and is private to its owner."""
    check_target(path)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as target, _one_moment():
                tables = _write(target)
                target.writestr(archive.SECRET_KEY, secret_key)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return {name: table["rows"] for name, table in tables.items()}


def _is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, archive.SECRET_KEY).exists()


@contextmanager
def _one_moment() -> Iterator[None]:
    """Not `atomic`, which on SQLite takes the write lock."""
    mode = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {mode}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write(target: zipfile.ZipFile) -> dict[str, archive.TableJson]:
    loader = MigrationLoader(connection)
    tables = {
        model._meta.db_table: _write_table(target, model)
        for model in archive.tables_at(loader, loader.applied_migrations)
    }
    manifest: archive.ManifestJson = {
        "format": archive.FORMAT,
        "tercet": metadata.version("tercet"),
        "made": timezone.now().isoformat(),
        "migrations": sorted(loader.applied_migrations),
        "tables": tables,
    }
    target.writestr(archive.MANIFEST, _encode(manifest))
    return tables


def _write_table(target: zipfile.ZipFile, model: type[models.Model]) -> archive.TableJson:
    fields = model._meta.concrete_fields
    # A picture or a probing task makes one row as large as a thousand others.
    heavy = any(isinstance(field, models.BinaryField) or field.name == "content" for field in fields)
    rows_at_once = 10 if heavy else 2000
    rows = model._base_manager.order_by("pk").values_list(*(field.attname for field in fields))
    count = 0
    with io.BufferedWriter(target.open(archive.file_of(model), "w", force_zip64=True), 1 << 18) as file:
        for row in rows.iterator(rows_at_once):
            file.write(_encode(row).encode() + b"\n")
            count += 1
    return {"columns": [str(field.column) for field in fields], "rows": count}

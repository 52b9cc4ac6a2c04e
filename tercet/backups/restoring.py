"""Putting a backup in place of a site's data: all of it, or nothing."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pydantic
from django.apps import apps
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from tercet.base import archive, bulk, datafolder
from tercet.errors import TercetError

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    TypeError,
    DataError,
    IntegrityError,
)


class _Table(pydantic.BaseModel):
    columns: list[str]
    rows: int


class Manifest(pydantic.BaseModel):
    tercet: str
    made: pydantic.AwareDatetime
    migrations: list[tuple[str, str]]
    tables: dict[str, _Table]


def read_manifest(path: Path) -> Manifest:
    try:
        with zipfile.ZipFile(path) as source:
            stated = json.loads(source.read(archive.MANIFEST))
        known = MigrationLoader(None).graph.nodes
        if stated["format"] > archive.FORMAT or not all(tuple(key) in known for key in stated["migrations"]):
            raise TercetError(
                f"{path} was made by a later Tercet ({stated['tercet']}). Upgrade this one first."
            )
        return Manifest.model_validate(stated)
    except _DAMAGE:
        raise TercetError(f"{path} is not a backup made by `tercet backup`, or was cut short.") from None


def restore_backup(path: Path, manifest: Manifest) -> None:
    """Rebuild the tables as they were in the backup's version, fill them, and then migrate as an upgrade would."""
    try:
        # SQLite takes schema changes inside a transaction only with its foreign keys switched off before it.
        with zipfile.ZipFile(path) as source, bulk.loading(), transaction.atomic():
            key = source.read(archive.SECRET_KEY).decode()
            _drop_tables()
            executor = MigrationExecutor(connection)
            graph = executor.loader.graph
            order = dict.fromkeys(key for last in manifest.migrations for key in graph.forwards_plan(last))
            executor.migrate(None, plan=[(graph.nodes[key], False) for key in order])
            tables = archive.tables_at(executor.loader, manifest.migrations)
            if connection.vendor == "postgresql":
                connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")  # migrations make some immediate
            for model in tables:
                _fill(source, model, manifest.tables[model._meta.db_table])
            connection.check_constraints()
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                    cursor.execute(statement)
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0]
        raise TercetError(f"{path} is damaged ({cause}). Nothing was changed.") from None
    datafolder.replace_secret_key(key)
    datafolder.prepare(back_up=False)
    bulk.analyse(*apps.get_models())


def _drop_tables() -> None:
    """Ours alone: the database may hold another program's too."""
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)} | {
        "django_migrations"
    }
    with connection.schema_editor() as editor:
        for table in ours.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _fill(source: zipfile.ZipFile, model: type[models.Model], table: _Table) -> None:
    by_column = {field.column: field for field in model._meta.concrete_fields}
    special = [
        (place, field, archive.from_json(field))
        for place, field in enumerate(by_column[column] for column in table.columns)
        if archive.from_json(field) or isinstance(field, models.JSONField)
    ]

    def rows() -> Iterator[tuple[Any, ...]]:
        with source.open(archive.file_of(model)) as file:
            for line in file:
                row = json.loads(line)
                for place, field, convert in special:
                    if row[place] is not None:
                        row[place] = field.get_db_prep_save(
                            convert(row[place]) if convert else row[place], connection
                        )
                yield tuple(row)

    bulk.insert(model, table.columns, rows())
    if (count := model._base_manager.count()) != table.rows:
        raise ValueError(f"{model._meta.db_table} has {count:,} rows of {table.rows:,}")

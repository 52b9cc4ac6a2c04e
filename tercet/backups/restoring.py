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

from annotate.activity import Actor, record
from annotate.models import Project, User
from tercet.base import archive, bulk, datafolder
from tercet.base.text import counted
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
    """An `archive.ManifestJson` that has been checked."""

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


def prepare_to_restore(*, replace: bool) -> Path | None:
    """Refuse a site that is running, or that holds data unless `replace`. Returns a backup of that data."""
    projects = Project.objects.count()
    users = User.objects.count()
    holds_data = bool(projects or users)
    if holds_data and not replace:
        raise TercetError(
            f"This site holds {counted(projects, 'project')} and {counted(users, 'account')}, so nothing "
            "was restored. To replace them with the backup, stop the site and add --replace."
        )
    datafolder.check_not_in_use()
    return datafolder.keep_backup("before-restore") if holds_data else None


def restore_backup(path: Path, manifest: Manifest, *, by: Actor) -> None:
    """Rebuild the tables as they were in the backup's version, fill them, and then migrate as an upgrade would."""
    try:
        # SQLite takes schema changes inside a transaction only with its foreign keys switched off before it.
        with zipfile.ZipFile(path) as source, bulk.loading(), transaction.atomic():
            secret_key = source.read(archive.SECRET_KEY).decode()
            _drop_tables()
            tables = _create_tables(manifest.migrations)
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
    datafolder.replace_secret_key(secret_key)
    datafolder.prepare(back_up=False)
    bulk.analyse(*apps.get_models())
    record(by, f"Restored the backup of {manifest.made:%Y-%m-%d %H:%M} UTC")


def _drop_tables() -> None:
    """Ours alone: the database may hold another program's too."""
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    ours.add("django_migrations")
    with connection.schema_editor() as editor:
        for table in ours.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _create_tables(migrations: list[tuple[str, str]]) -> list[type[models.Model]]:
    """Run these migrations, each after those that it depends on. Returns the models as they then are."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    in_order = dict.fromkeys(step for migration in migrations for step in graph.forwards_plan(migration))
    executor.migrate(None, plan=[(graph.nodes[step], False) for step in in_order])
    return archive.tables_at(executor.loader, migrations)


def _fill(source: zipfile.ZipFile, model: type[models.Model], table: _Table) -> None:
    by_column = {field.column: field for field in model._meta.concrete_fields}
    to_prepare = []  # the columns whose values the database does not take as JSON gives them
    for index, column in enumerate(table.columns):
        field = by_column[column]
        convert = archive.from_json(field)
        if convert or isinstance(field, models.JSONField):
            to_prepare.append((index, field, convert))

    def rows() -> Iterator[tuple[Any, ...]]:
        with source.open(archive.file_of(model)) as file:
            for line in file:
                row = json.loads(line)
                for index, field, convert in to_prepare:
                    if row[index] is not None:
                        value = convert(row[index]) if convert else row[index]
                        row[index] = field.get_db_prep_save(value, connection)
                yield tuple(row)

    bulk.insert(model, table.columns, rows())
    count = model._base_manager.count()
    if count != table.rows:
        raise ValueError(f"{model._meta.db_table} has {count:,} rows of {table.rows:,}")

"""Plain SQL, for the few statements that run on every vote.

The ORM takes ten times as long to build those as the database takes to answer them. Everything else
uses the ORM. Values go in as `%(name)s`, and the same text runs on SQLite and PostgreSQL.
"""

from datetime import datetime
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import connection, models

_Model = TypeVar("_Model", bound=models.Model)


def rows(statement: str, **values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, _adapted(values))
        return cursor.fetchall() if cursor.description else []


def changed(statement: str, **values: Any) -> int:
    with connection.cursor() as cursor:
        cursor.execute(statement, _adapted(values))
        return int(cursor.rowcount)


def objects(model: type[_Model], statement: str, **values: Any) -> list[_Model]:
    return list(model._default_manager.raw(statement, _adapted(values)))


def get(model: type[_Model], pk: int, *, lock: bool = False) -> _Model:
    lock_clause = locking() if lock else ""
    statement = f"SELECT * FROM {model._meta.db_table} WHERE id = %(pk)s {lock_clause}"
    for found in objects(model, statement, pk=pk):
        return found
    raise ObjectDoesNotExist(f"This {model._meta.verbose_name} no longer exists.")


def locking(*, skip_locked: bool = False) -> str:
    """The clause that locks selected rows. A transaction on SQLite already has the whole database."""
    if connection.vendor == "sqlite":
        return ""
    return "FOR NO KEY UPDATE SKIP LOCKED" if skip_locked else "FOR NO KEY UPDATE"


def _adapted(values: dict[str, Any]) -> dict[str, Any]:
    adapt = connection.ops.adapt_datetimefield_value
    return {name: adapt(value) if isinstance(value, datetime) else value for name, value in values.items()}

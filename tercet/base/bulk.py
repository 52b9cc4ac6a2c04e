"""Writing many rows. The ORM's bulk_create spends most of a large import building objects and SQL."""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.db import connection, models, transaction

_SQLITE_VALUES = 4000
_PAUSE_SECONDS = 0.03
_last_step = threading.local()


def insert(model: type[models.Model], columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Insert values that are ready for the database (JSON as text). Other columns take their defaults."""
    others = [
        field
        for field in model._meta.concrete_fields
        if field.column not in columns and not field.primary_key
    ]
    defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in others)
    quote = connection.ops.quote_name
    all_columns = [*columns, *(str(field.column) for field in others)]
    names = [quote(column) for column in all_columns]
    target = f"{quote(model._meta.db_table)} ({', '.join(names)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + defaults)
        else:
            # Many rows a statement, because SQLite updates its sequence table after each one.
            rows_at_once = _SQLITE_VALUES // len(names)
            row_marks = f"({', '.join('?' * len(names))})"
            waiting = iter(rows)
            while batch := list(islice(waiting, rows_at_once)):
                marks = ", ".join([row_marks] * len(batch))
                values = [value for row in batch for value in row + defaults]
                connection.connection.execute(f"INSERT INTO {target} VALUES {marks}", values)


@contextmanager
def short_step() -> Iterator[None]:
    """One transaction of a long piece of work, after which voters get their turn."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        # SQLite's waiting writers poll instead of queueing, and would never find the lock free.
        pause_ends = getattr(_last_step, "ended", 0) + _PAUSE_SECONDS
        time.sleep(max(0, pause_ends - time.monotonic()))
    with transaction.atomic():
        yield
    _last_step.ended = time.monotonic()


@contextmanager
def loading() -> Iterator[None]:
    """A step that outgrows SQLite's page cache writes its index pages many times over. And the
    foreign keys of a load were all read a moment before, so SQLite need not look each one up again.
    """
    if connection.vendor != "sqlite":
        yield
        return
    with connection.constraint_checks_disabled(), connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute("PRAGMA cache_size = -100000")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size = {int(usual)}")


def analyse(*tables: type[models.Model]) -> None:
    """Let PostgreSQL's planner see the new rows now; it picks slow plans for tables it thinks empty."""
    if connection.vendor == "postgresql":
        names = [connection.ops.quote_name(table._meta.db_table) for table in tables]
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(names)}")

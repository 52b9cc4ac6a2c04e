"""Writing many rows. The ORM's bulk_create spends most of a large import building objects and SQL."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, models, transaction


def insert(model: type[models.Model], columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Insert values that are ready for the database (JSON as text). Other columns take their defaults."""
    others = [f for f in model._meta.concrete_fields if f.column not in columns and not f.primary_key]
    defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in others)
    quote = connection.ops.quote_name
    names = [quote(name) for name in (*columns, *(str(field.column) for field in others))]
    target = f"{quote(model._meta.db_table)} ({', '.join(names)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + defaults)
        else:
            marks = ", ".join(["%s"] * len(names))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", [row + defaults for row in rows])


@contextmanager
def short_step() -> Iterator[None]:
    """One transaction of a long piece of work, after which voters get their turn."""
    with transaction.atomic():
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        # SQLite's waiting writers poll instead of queueing, and would never find the lock free.
        time.sleep(0.02)


def analyse(*tables: type[models.Model]) -> None:
    """Let PostgreSQL's planner see the new rows now; it picks slow plans for tables it thinks empty."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                f"ANALYZE {', '.join(connection.ops.quote_name(t._meta.db_table) for t in tables)}"
            )

"""The format that writing and restoring share. docs/deployment.md describes it."""

import base64
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, TypedDict

from django.db import models
from django.db.migrations.loader import MigrationLoader

FORMAT = 1
MANIFEST = "manifest.json"
SECRET_KEY = "secret-key"
# Django fills the tables of these apps by itself, and Tercet reads neither. The rest is of the moment.
_LEFT_OUT = ("auth", "contenttypes", "jobs.worker", "annotate.strike")

Conversion = Callable[[Any], Any]


class TableJson(TypedDict):
    columns: list[str]
    rows: int


class ManifestJson(TypedDict):
    format: int
    tercet: str  # the version that made the backup
    made: str  # in ISO 8601
    migrations: list[tuple[str, str]]  # the app and the name of each that had run
    tables: dict[str, TableJson]


def tables_at(loader: MigrationLoader, migrations: Iterable[tuple[str, str]]) -> list[type[models.Model]]:
    """The models as they were once these migrations had run, which need not be as they are today."""
    state = loader.project_state(sorted(migrations))
    return [
        model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.app_label not in _LEFT_OUT and model._meta.label_lower not in _LEFT_OUT
    ]


def file_of(model: type[models.Model]) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


def to_json(value: datetime | bytes | memoryview) -> str:
    return value.isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


def from_json(field: models.Field) -> Conversion | None:
    """How to undo `to_json` for this column, if it needs undoing."""
    if isinstance(field, models.DateTimeField):
        return datetime.fromisoformat
    if isinstance(field, models.BinaryField):
        return base64.b64decode
    return None

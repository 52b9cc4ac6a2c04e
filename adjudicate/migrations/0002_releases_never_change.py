"""Triggers that refuse to alter a release. SQLite drops them if a later migration rebuilds either table."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

TABLES = {"adjudicate_release": "OLD.checksum <> ''", "adjudicate_releaseditem": "1 = 1"}
MESSAGE = "a release never changes"


def add_triggers(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute(
            "CREATE OR REPLACE FUNCTION refuse_release_change() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{MESSAGE}'; END $$"
        )
        action = "EXECUTE FUNCTION refuse_release_change()"
    else:
        action = f"BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"
    for table, condition in TABLES.items():
        editor.execute(f"CREATE TRIGGER {table}_frozen BEFORE UPDATE ON {table} FOR EACH ROW WHEN ({condition}) {action}")


class Migration(migrations.Migration):
    dependencies = [("adjudicate", "0001_initial")]
    operations = [migrations.RunPython(add_triggers)]

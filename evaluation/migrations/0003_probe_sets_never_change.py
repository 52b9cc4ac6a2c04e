"""Triggers that refuse to alter a probing set. SQLite drops them if a later migration rebuilds either table."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

TABLES = {"evaluation_probeset": "OLD.checksum <> ''", "evaluation_probefile": "1 = 1"}


def add_triggers(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        action = "EXECUTE FUNCTION refuse_release_change()"
    else:
        action = "BEGIN SELECT RAISE(ABORT, 'a release never changes'); END"
    for table, condition in TABLES.items():
        editor.execute(f"CREATE TRIGGER {table}_frozen BEFORE UPDATE ON {table} FOR EACH ROW WHEN ({condition}) {action}")


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0002_probing"), ("adjudicate", "0002_releases_never_change")]
    operations = [migrations.RunPython(add_triggers)]

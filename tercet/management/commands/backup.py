from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotate.activity import COMMAND_LINE
from tercet.backups.making import make_backup
from tercet.base.command import TercetCommand
from tercet.base.text import counted


class Command(TercetCommand):
    help = "Write the whole site to one file; people can go on voting meanwhile"
    needs_database = False  # preparing it writes to the data folder, which may be full or read-only

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")

    def handle(self, *, output: Path, **_: Any) -> None:
        backup = make_backup(output, by=COMMAND_LINE)
        rows = backup.rows
        held = ", ".join(counted(rows[f"annotate_{noun}"], noun) for noun in ("project", "item", "vote"))
        self.note(
            f"Backed up {held}. Keep the file private: it holds names, password hashes and the secret key."
        )
        if not backup.is_logged:
            self.note(
                "The site's disk is full or read-only. The backup is whole, but the activity log does not list it."
            )
        if not (rows["annotate_project"] or rows["annotate_user"]):
            self.note(f"Warning: this site is empty. Is {settings.DATA_DIR} the data folder that you meant?")
        self.stdout.write(str(output))

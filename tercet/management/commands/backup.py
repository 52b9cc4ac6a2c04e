from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotate.activity import record_command
from annotate.models import Project, User
from tercet.backups.writing import write_backup
from tercet.command import TercetCommand
from tercet.text import counted


class Command(TercetCommand):
    help = "Write the whole site to one file; people can go on voting meanwhile"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")

    def handle(self, *, output: Path, **_: Any) -> None:
        rows = write_backup(output)
        record_command(None, "Made a backup")
        held = ", ".join(counted(rows[f"annotate_{noun}"], noun) for noun in ("project", "item", "vote"))
        self.note(
            f"Backed up {held}. Keep the file private: it holds names, password hashes and the secret key."
        )
        if not (Project.objects.exists() or User.objects.exists()):
            self.note(f"Warning: this site is empty. Is {settings.DATA_DIR} the data folder that you meant?")
        self.stdout.write(str(output))

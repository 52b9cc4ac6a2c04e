from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import OperationalError, connection

from annotate.activity import COMMAND_LINE, record
from tercet.backups.rescuing import reading_without_writing
from tercet.base import datafolder
from tercet.base.backing_up import check_target, write_backup
from tercet.base.command import TercetCommand
from tercet.base.text import counted


class Command(TercetCommand):
    help = "Write the whole site to one file; people can go on voting meanwhile"
    needs_database = False  # preparing it writes to the data folder, which may be full or read-only

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")

    def handle(self, *, output: Path, **_: Any) -> None:
        check_target(output)
        # A site that has no key yet has signed nothing, so any will do.
        key = datafolder.stored_secret_key() or datafolder.new_secret_key()
        if _prepare():
            rows = write_backup(output, secret_key=key)
            recorded = _record()
        else:
            rows = _rescue(output, secret_key=key)
            recorded = False
        held = ", ".join(counted(rows[f"annotate_{noun}"], noun) for noun in ("project", "item", "vote"))
        self.note(
            f"Backed up {held}. Keep the file private: it holds names, password hashes and the secret key."
        )
        if not recorded:
            self.note(
                "The site's disk is full or read-only. The backup is whole, but the activity log does not list it."
            )
        if not (rows["annotate_project"] or rows["annotate_user"]):
            self.note(f"Warning: this site is empty. Is {settings.DATA_DIR} the data folder that you meant?")
        self.stdout.write(str(output))


def _prepare() -> bool:
    """False if the data folder refused, and there is a database to rescue all the same."""
    try:
        datafolder.prepare()
    except (OSError, OperationalError):
        if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).is_file():
            raise
        return False
    return True


def _record() -> bool:
    try:
        record(COMMAND_LINE, "Made a backup")
    except OperationalError:
        return False
    return True


def _rescue(output: Path, *, secret_key: str) -> dict[str, int]:
    with reading_without_writing(scratch=output.parent) if connection.vendor == "sqlite" else nullcontext():
        datafolder.check_holds_a_site()
        return write_backup(output, secret_key=secret_key)

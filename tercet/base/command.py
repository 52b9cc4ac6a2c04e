"""What every Tercet command has in common."""

import gc
import json
import sys
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import DatabaseError, OperationalError, connection

from tercet.base import datafolder, disk
from tercet.errors import TercetError


class TercetCommand(BaseCommand):
    """Prepares the database, keeps notes off standard output, and turns refusals into messages."""

    needs_database = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color",
    }  # fmt: skip

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand.replace("_", "-"), allow_abbrev=False, **kwargs)

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
        except KeyboardInterrupt:
            sys.exit(130)

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            if self.needs_database:
                datafolder.prepare()
            gc.freeze()  # or every collection during a long import walks through all of Django
            super().execute(*args, **options)
        except BrokenPipeError:
            sys.exit(141)  # the reader, `head` say, has seen enough
        except Exception as error:
            if message := _explain(error, output=options.get("output")):
                sys.exit(message)
            raise

    def note(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def print_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False))


def whole_number(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 9):
        raise ArgumentTypeError(f"{text!r} is not a whole number of up to nine digits")
    return int(text)


def _explain(error: Exception, *, output: str | Path | None) -> str:
    """Nothing if the error is a fault of Tercet's, which deserves its traceback."""
    if isinstance(error, TercetError):
        return str(error)
    if disk.caused(error):
        target = Path(output).absolute().parent if output else None
        return disk.explain(error, target=target)
    if isinstance(error, OperationalError):
        return f"The database did not answer: {error}"
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    if type(error) is DatabaseError and connection.vendor == "sqlite":
        return (
            f"The database is damaged ({error}). Move {connection.settings_dict['NAME']} and the files named "
            "like it to another folder, and then run: tercet restore FILE"
        )
    return ""

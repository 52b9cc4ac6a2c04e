"""The `tercet` command."""

import io
import os
import sys
from importlib import import_module, metadata

from django.core.management import execute_from_command_line

_COMMANDS = {
    "serve": "tercet",
    "worker": "tercet",
    "create": "annotate",
    "import": "annotate",
    "undo-import": "annotate",
    "invite": "annotate",
    "token": "annotate",
    "reset-password": "annotate",
    "stats": "adjudicate",
    "audit": "adjudicate",
    "release": "adjudicate",
    "card": "tercet.exporting",
    "export": "tercet.exporting",
    "adjudicate": "adjudicate",
    "score": "evaluation",
    "probe": "evaluation",
    "backup": "tercet",
    "restore": "tercet",
    "test": "tercet",
}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tercet.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["-h"], ["--help"]):
        _print_commands()
    elif arguments == ["--version"]:
        print(metadata.version("tercet"))
    else:
        command = arguments[0].replace("-", "_")
        execute_from_command_line(["tercet", command, *arguments[1:]])


def _print_commands() -> None:
    import django

    django.setup()
    print("Usage: tercet COMMAND [--help]\n")
    for name, app in _COMMANDS.items():
        module = import_module(f"{app}.management.commands.{name.replace('-', '_')}")
        print(f"  {name:16}{module.Command.help}")

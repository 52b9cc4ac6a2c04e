from typing import Any

from django.core.management.base import CommandParser

from adjudicate.items.live import project_summary
from annotate.projects import find_project
from tercet.base.command import TercetCommand


class Command(TercetCommand):
    help = "Print a project's counts and agreement"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, slug: str, json: bool, **_: Any) -> None:
        summary = project_summary(find_project(slug))
        if json:
            self.print_json(summary.as_json())
        else:
            self.stdout.write("\n".join(summary.lines()))

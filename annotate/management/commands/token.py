from typing import Any

from django.core.management.base import CommandParser

from annotate.activity import COMMAND_LINE
from annotate.models import Role
from annotate.people.members import add_member, issue_token
from annotate.projects import find_project
from tercet.base.command import TercetCommand


class Command(TercetCommand):
    help = "Print an API token for a member, adding them if they are new"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--role", choices=Role.values, help="annotator by default")

    def handle(self, *, slug: str, name: str, role: str | None, **_: Any) -> None:
        member = add_member(find_project(slug), name=name, role=role)
        self.note(f"A token for {member.name} ({member.role}). It cannot be shown again.")
        self.stdout.write(issue_token(member, by=COMMAND_LINE))

from typing import Any

from django.core.management.base import CommandParser

from annotate.activity import COMMAND_LINE
from annotate.models import Role
from annotate.people.invites import DEFAULT_DAYS, create_invite, invite_path
from annotate.projects import find_project
from tercet.base.command import TercetCommand
from tercet.base.datafolder import site_address


class Command(TercetCommand):
    help = "Print a link that lets people join a project"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--role", choices=Role.values, default="annotator")
        parser.add_argument("--days", type=int, default=DEFAULT_DAYS, help="how long the link works")

    def handle(self, *, slug: str, role: str, days: int, **_: Any) -> None:
        invite = create_invite(find_project(slug), role=role, days=days, by=COMMAND_LINE)
        self.note(f"Until {invite.expires:%Y-%m-%d}, anyone with this link can join as {role}.")
        self.stdout.write(site_address() + invite_path(invite))

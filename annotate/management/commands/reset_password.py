from typing import Any

from django.core.management.base import CommandParser

from annotate.activity import COMMAND_LINE, record
from annotate.models import User
from annotate.people.accounts import find_user, reset_link
from tercet.base.command import TercetCommand
from tercet.base.datafolder import site_address
from tercet.base.text import quote, suggest
from tercet.errors import TercetError


class Command(TercetCommand):
    help = "Print a link at which someone picks a new password"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def handle(self, *, name: str, **_: Any) -> None:
        if not (user := find_user(name)):
            advice = suggest(name, User.objects.values_list("name", flat=True))
            raise TercetError(f"Nobody here is called {quote(name)}. {advice}")
        for member in user.memberships.all():
            record(COMMAND_LINE, "Made a password link", project=member.project, about=member)
        self.stdout.write(site_address() + reset_link(user))

from typing import Any

from django.core.management.base import CommandParser

from annotate.activity import COMMAND_LINE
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
        user = find_user(name)
        if not user:
            advice = suggest(name, User.objects.values_list("name", flat=True))
            raise TercetError(f"Nobody here is called {quote(name)}. {advice}")
        self.stdout.write(site_address() + reset_link(user, by=COMMAND_LINE))

import ipaddress
import signal
import socket
import sys
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection

from annotate.middleware import LARGEST_REQUEST
from annotate.people.accounts import setup_link
from annotate.people.invites import create_invite, invite_path
from tercet.base import datafolder
from tercet.base.command import TercetCommand
from tercet.demo import ensure_demo
from tercet.errors import TercetError
from tercet.jobs.worker import embedded_worker
from tercet.webserver import web_server


class Command(TercetCommand):
    help = "Run the site"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument("--demo", action="store_true", help="add a small Slovak project to try")

    def handle(self, *, host: str, port: int, demo: bool, **_: Any) -> None:
        listener = _listen(host, port)
        bound, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(bound).is_loopback and not settings.PUBLIC_URL:
            # We cannot know by which name or address a phone will reach this machine.
            settings.ALLOWED_HOSTS = ["*"]
            self.note(
                "Open to other machines, without HTTPS. See docs/deployment.md before using a public network."
            )
        else:
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
        address = f"http://{_host_in_links(host, bound=bound)}:{port}"
        server = web_server(listener, largest_request=LARGEST_REQUEST)
        datafolder.mark_in_use()
        claimed = datafolder.claim_address(address)
        if not claimed:
            self.note(
                "Another site is running on this data folder. While it does, commands print links to "
                f"{datafolder.site_address()}."
            )
        self._announce(settings.PUBLIC_URL or address, demo=demo)
        connection.close()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        worker = nullcontext() if settings.REDIS_URL else embedded_worker()
        with worker:
            server.run()

    def _announce(self, address: str, *, demo: bool) -> None:
        self.note(f"Data is kept in {settings.DATA_DIR}. Ctrl+C stops the site.")
        lines = [f"Tercet is running at {address}/"]
        if link := setup_link():
            lines.append(f"Create the first lead (this link works once): {address}{link}")
        if demo:
            invite = create_invite(ensure_demo(), days=2)
            lines.append(f"Try the demo as a volunteer, in a private window: {address}{invite_path(invite)}")
        self.stdout.write("\n".join(lines))
        self.stdout.flush()


def _host_in_links(host: str, *, bound: str) -> str:
    if ipaddress.ip_address(bound).is_unspecified:
        return "127.0.0.1"
    return f"[{host}]" if ":" in host else host


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        cause = reason.partition(" (")[0]
        raise TercetError(
            f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
        ) from None

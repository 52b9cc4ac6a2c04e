import argparse
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from tercet.base import datafolder
from tercet.base.command import TercetCommand
from tercet.errors import TercetError
from tercet.jobs.models import WORKER_QUEUES
from tercet.jobs.worker import alive_here, work


class Command(TercetCommand):
    help = "Run background jobs; needed only with REDIS_URL, as serve otherwise runs its own"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=WORKER_QUEUES, help="both by default")
        parser.add_argument(
            "--check", action="store_true", help="only ask whether one is running on this host"
        )
        parser.add_argument("--embedded", type=Path, dest="lifeline", help=argparse.SUPPRESS)

    def handle(self, *, queue: str | None, check: bool, lifeline: Path | None, **_: Any) -> None:
        if check:
            if not alive_here():
                raise TercetError("No worker on this host has shown a sign of life lately.")
            return
        queues = [queue] if queue else WORKER_QUEUES
        if not lifeline:
            datafolder.mark_in_use()
            self.note(f"Waiting for jobs on: {', '.join(queues)}. Ctrl+C stops this worker.")
        work(queues, lifeline=lifeline)

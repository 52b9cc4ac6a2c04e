import argparse
from typing import Any

from django.core.management.base import CommandParser

from tercet.command import TercetCommand
from tercet.jobs.models import WORKER_QUEUES
from tercet.jobs.worker import exit_with_parent, work


class Command(TercetCommand):
    help = "Run background jobs; needed only with REDIS_URL, as serve otherwise runs its own"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=WORKER_QUEUES, help="both by default")
        parser.add_argument("--embedded", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *, queue: str | None, embedded: bool, **_: Any) -> None:
        queues = [queue] if queue else WORKER_QUEUES
        if embedded:
            exit_with_parent()
        else:
            self.note(f"Waiting for jobs on: {', '.join(queues)}. Ctrl+C stops this worker.")
        work(queues)

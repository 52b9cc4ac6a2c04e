"""A worker process, and keeping one alive beside the site."""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection
from django.utils import timezone

from tercet.jobs import running
from tercet.jobs.models import Worker, lease

_log = logging.getLogger(__name__)


def work(queues: Sequence[str]) -> None:
    from tercet.jobs.broker import WAKE, app, wake

    name = f"{os.getpid()}@{socket.gethostname()}"
    busy = threading.Event()

    @app.task(name=WAKE)
    def drain() -> None:
        busy.set()
        try:
            while step := next(filter(None, (_claim(queue) for queue in queues)), None):
                running.run(step)
        finally:
            busy.clear()
            connection.close()

    def sweep() -> None:
        while True:
            try:
                _sign(name, queues)
                running.fail_orphans()
                for queue in queues:
                    if not busy.is_set() and running.claimable().filter(job__queue=queue).exists():
                        wake(queue)
            except Exception as error:
                _log.warning("The sweep failed, and will be tried again: %s", error)
                connection.close()
            time.sleep(min(3, lease().total_seconds() / 4))

    threading.Thread(target=sweep, daemon=True).start()
    # The solo pool, because CUDA does not survive a fork and a model should stay loaded between parts.
    options = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
    app.Worker(hostname=name, queues=list(queues), pool_cls="solo", loglevel="WARNING", **options).start()


def alive_here() -> bool:
    here = Worker.objects.filter(name__endswith=f"@{socket.gethostname()}")
    return here.filter(seen__gt=timezone.now() - lease()).exists()


def _claim(queue: str) -> running.Step | None:
    return running.claim(running.claimable().filter(job__queue=queue))


def _sign(name: str, queues: Sequence[str]) -> None:
    now = timezone.now()
    if not Worker.objects.filter(name=name).update(seen=now):
        Worker.objects.filter(seen__lt=now - 10 * lease()).delete()
        Worker.objects.bulk_create(Worker(name=name, queue=queue, seen=now) for queue in queues)


def exit_with_parent() -> None:
    """The parent holds our standard input open, so it closes however the parent ends."""

    def watch() -> None:
        os.read(0, 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def embedded_worker() -> Iterator[None]:
    """Run a worker as a child process, and start it again whenever it dies."""
    # -P, or a folder of the user's called `evaluation` would shadow ours.
    command = [sys.executable, "-P", "-m", "tercet", "worker", "--embedded"]
    stopped = threading.Event()

    def supervise() -> None:
        while not stopped.is_set():
            with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as child:
                while child.poll() is None and not stopped.wait(0.5):
                    pass
            if not stopped.wait(1):
                _log.warning("The worker ended with status %s. Starting another.", child.returncode)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopped.set()
        supervisor.join(5)

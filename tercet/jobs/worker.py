"""A worker process, and keeping one alive beside the site."""

import logging
import os
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import DatabaseError, InterfaceError, connection
from django.utils import timezone

from tercet.jobs import running
from tercet.jobs.children import child, when_let_go
from tercet.jobs.lanes import Lane, lanes_for, sweep_seconds
from tercet.jobs.models import Worker, lease

# Stopping takes a moment. This is for a database that is slow to take the parts back.
_STOP_SECONDS = 20
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_log = logging.getLogger(__name__)


def work(queues: Sequence[str], *, lifeline: Path | None = None) -> None:
    """Run jobs until SIGTERM or Ctrl+C, or until the parent lets go of `lifeline`."""
    from tercet.jobs.broker import listen

    name = f"{os.getpid()}@{socket.gethostname()}"
    stopping = threading.Event()
    lanes = lanes_for(queues, stopping=stopping)
    sweeper = threading.Thread(target=_sweep, args=(name, queues, stopping), daemon=True)
    threads = [*lanes, sweeper]
    if lifeline:
        when_let_go(lifeline, stopping.set)
    with _noting_signals() as received:
        for thread in threads:
            thread.start()
        threading.Thread(target=listen, args=(name, queues, lambda: _wake(lanes)), daemon=True).start()
        while not received and not stopping.wait(0.1):
            pass
        stopping.set()
        _wake(lanes)
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))


def alive_here() -> bool:
    here = Worker.objects.filter(name__endswith=f"@{socket.gethostname()}")
    return here.filter(seen__gt=timezone.now() - lease()).exists()


@contextmanager
def embedded_worker() -> Iterator[None]:
    """Run a worker as a child process, and start it again whenever it dies."""
    stopped = threading.Event()

    def supervise() -> None:
        while not stopped.is_set():
            try:
                status = _run_embedded(stopped)
                ending = f"ended with status {status}"
            except OSError as error:
                ending = f"could not be started ({error.strerror})"
            if not stopped.wait(1):
                _log.warning("The worker %s. Starting another.", ending)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopped.set()
        supervisor.join()


def _run_embedded(stopped: threading.Event) -> int:
    command = ["tercet", "worker", "--embedded"]
    with child(command, patience=_STOP_SECONDS + 2, stdin=subprocess.DEVNULL) as process:
        while process.poll() is None and not stopped.wait(0.5):
            pass
    return process.returncode


@contextmanager
def _noting_signals() -> Iterator[list[int]]:
    """A list and not an event, whose lock the interrupted code may be holding."""
    received: list[int] = []

    def note(number: int, frame: object) -> None:
        received.append(number)

    usual = {number: signal.getsignal(number) for number in _STOP_SIGNALS}
    for number in _STOP_SIGNALS:
        signal.signal(number, note)
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _wake(lanes: Sequence[Lane]) -> None:
    for lane in lanes:
        lane.woken.set()


def _sweep(name: str, queues: Sequence[str], stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            _sign(name, queues)
            running.fail_orphans()
        except Exception as error:
            _log.warning("The sweep failed, and will be tried again: %s", running.describe(error))
            connection.close()
        stopping.wait(sweep_seconds())
    with suppress(DatabaseError, InterfaceError):  # the sign then grows old by itself
        Worker.objects.filter(name=name).delete()


def _sign(name: str, queues: Sequence[str]) -> None:
    now = timezone.now()
    renewed = Worker.objects.filter(name=name).update(seen=now)
    if not renewed:
        Worker.objects.filter(seen__lt=now - 10 * lease()).delete()
        Worker.objects.bulk_create(Worker(name=name, queue=queue, seen=now) for queue in queues)

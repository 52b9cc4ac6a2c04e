"""A worker's lanes. Each runs one part at a time, beside the others, so an import never waits for a model."""

import logging
import signal
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Q

from tercet.base import disk
from tercet.jobs import running
from tercet.jobs.models import lease
from tercet.jobs.runner import Runner, started_runner

_log = logging.getLogger(__name__)


class Lane(threading.Thread):
    """Claims the parts that `takes` selects. Its runner is started for the first, and ended when idle."""

    def __init__(self, takes: Q, *, idle_seconds: float, stopping: threading.Event) -> None:
        super().__init__(daemon=True)
        self.woken = threading.Event()
        self._takes = takes
        self._idle_seconds = idle_seconds
        self._stopping = stopping
        self._runner: Runner | None = None
        self._resources = ExitStack()

    def run(self) -> None:
        last_busy = time.monotonic()
        while not self._stopping.is_set():
            try:
                step = self._claim()
                if step:
                    self._see_through(step)
                    last_busy = time.monotonic()
                    continue
            except Exception as error:
                _log.warning("Jobs are on hold, and will be tried again: %s", running.describe(error))
                connection.close()
            if time.monotonic() > last_busy + self._idle_seconds:
                self._end_runner()
            # A message only shortens this wait, so jobs go on whatever becomes of the broker.
            if self.woken.wait(sweep_seconds()):
                self.woken.clear()
        self._end_runner()

    def _claim(self) -> running.Step | None:
        if disk.is_full():
            return None
        return running.claim(running.claimable().filter(self._takes))

    def _see_through(self, step: running.Step) -> None:
        with running.renewing(step):
            try:
                runner = self._live_runner()
            except OSError as error:
                self._give_up(step, running.describe(error))
                return
            cause = runner.run(part=step.part.pk, attempt=step.part.attempt, stopping=self._stopping)
            if cause is None:
                self._end_runner()
                self._after_interruption(step, status=runner.process.returncode)
            elif cause:
                self._give_up(step, cause)

    def _after_interruption(self, step: running.Step, *, status: int) -> None:
        # systemd sends SIGTERM to every process of a service, and the runner may get its own first.
        if self._stopping.is_set() or status == -signal.SIGTERM:
            self._give_up(step, None)
        else:
            _log.warning("Job %s lost its process (status %s). It will be tried again.", step.job.pk, status)

    def _give_up(self, step: running.Step, cause: str | None) -> None:
        """Fail the job, or with no cause hand the part back. A full disk refuses that too, until it has room."""
        while True:
            last_try = self._stopping.is_set()
            try:
                if cause:
                    running.fail(step, cause)
                else:
                    running.hand_back(step)
                return
            except (DatabaseError, InterfaceError):
                connection.close()
                if last_try:
                    raise
                self._stopping.wait(1)

    def _live_runner(self) -> Runner:
        if self._runner is None or self._runner.process.poll() is not None:
            self._end_runner()
            self._runner = self._resources.enter_context(started_runner())
        return self._runner

    def _end_runner(self) -> None:
        self._runner = None
        self._resources.close()


def lanes_for(queues: Sequence[str], *, stopping: threading.Event) -> list[Lane]:
    lanes = []
    if "default" in queues:
        default = Q(job__queue="default")
        slow = Q(job__kind__in=settings.SLOW_JOBS)
        lanes.append(Lane(default & ~slow, idle_seconds=30, stopping=stopping))
        lanes.append(Lane(default & slow, idle_seconds=30, stopping=stopping))
    if "models" in queues:
        # Long enough for a lead to try the next prompt on the model that is loaded.
        lanes.append(Lane(Q(job__queue="models"), idle_seconds=600, stopping=stopping))
    return lanes


def sweep_seconds() -> float:
    """How often a worker looks at the job rows unasked."""
    return min(3, lease().total_seconds() / 4)

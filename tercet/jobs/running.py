"""Claiming a part of a job and running it, exactly once as far as its results go."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from tercet.base import disk
from tercet.errors import TercetError
from tercet.jobs.control import cancel, end
from tercet.jobs.models import LOCAL, Job, Part, lease

_MAX_LOSSES = 3
_log = logging.getLogger(__name__)


class _Superseded(Exception):
    """The job was cancelled, or this part was given to another worker."""


@dataclass
class Step:
    """One attempt at one part. Its handler ends by entering `finishing` once."""

    job: Job
    part: Part

    def progress(self, done: int, total: int) -> None:
        """For a job of one part. Stops the handler if the job was cancelled."""
        if not self._current().exists():
            raise _Superseded
        self._advance(done=done, total=total)

    @contextmanager
    def finishing(self, *, units: int = 0, result: Mapping[str, object] | None = None) -> Iterator[None]:
        """What is written inside is committed with the part's completion, or not at all."""
        ending = {"state": Job.State.DONE, "result": result or {}} if self.part.last else {}
        with transaction.atomic():
            self._advance(done=F("done") + units, **ending)
            # A worker that lost its lease may still be running; the attempt number shuts it out.
            updated = self._current().update(done=True)
            if not updated:
                raise _Superseded
            yield

    def finish(self, result: Mapping[str, object]) -> None:
        with self.finishing(result=result):
            pass

    def _current(self) -> QuerySet[Part]:
        return Part.objects.filter(pk=self.part.pk, attempt=self.part.attempt, done=False)

    def _advance(self, **changes: Any) -> None:
        """Change the job's row, or stop the handler if the job is no longer open."""
        job = Job.objects.filter(pk=self.job.pk, state=Job.State.OPEN)
        now = timezone.now()
        updated = job.update(touched=now, **changes)
        if not updated:
            raise _Superseded
        job.filter(paced_at=None).update(paced_at=now, paced_from=F("done"))


_Handler = Callable[[Step], None]
_handlers: dict[str, _Handler] = {}


def handler(kind: str) -> Callable[[_Handler], _Handler]:
    """Register what runs a kind of job. Each app's `jobs` module is searched."""
    return lambda function: _handlers.setdefault(kind, function)


def claimable() -> QuerySet[Part]:
    others = Part.objects.filter(job=OuterRef("job"), done=False, last=False)
    unleased = Q(leased_until=None) | Q(leased_until__lt=timezone.now())
    its_turn = Q(last=False) | ~Exists(others)
    return Part.objects.filter(unleased, its_turn, done=False, job__state=Job.State.OPEN)


def claim(parts: QuerySet[Part]) -> Step | None:
    """Take the first of these parts that nobody else takes first."""
    for part in parts.select_related("job").order_by("pk")[:20]:
        losses = part.losses
        if part.leased_until:  # it ran out, so its holder died
            losses += 1
        # Its holder may have renewed the lease since it was read.
        same = Part.objects.filter(
            pk=part.pk, attempt=part.attempt, leased_until=part.leased_until, done=False
        )
        taken = same.update(attempt=part.attempt + 1, losses=losses, leased_until=timezone.now() + lease())
        if not taken:
            continue
        if losses >= _MAX_LOSSES:
            cause = f"The worker died {losses} times at the same step. It has most likely run out of memory."
            end(part.job, Job.State.FAILED, cause)
            return claim(parts)
        part.attempt += 1
        return Step(part.job, part)
    return None


def find_step(part_id: int, *, attempt: int) -> Step | None:
    """The step that another process claimed, unless it has been superseded since."""
    part = Part.objects.select_related("job").filter(pk=part_id, attempt=attempt, done=False).first()
    return Step(part.job, part) if part else None


def run(step: Step) -> None:
    """Run a claimed part in this process. A worker does the same, but has its runner call `perform`."""
    with renewing(step):
        cause = perform(step)
    if cause:
        fail(step, cause)


def perform(step: Step) -> str:
    """Call the part's handler. Returns why it failed, or nothing if it did not."""
    autodiscover_modules("jobs")
    try:
        _handlers[step.job.kind](step)
    except _Superseded:
        pass
    except Exception as error:
        if disk.caused(error):
            return describe(error)
        if isinstance(error, OperationalError | InterfaceError):
            raise  # the database is away; the lease runs out, and the part is tried again
        if not isinstance(error, TercetError | OSError | MemoryError):
            _log.exception("Job %s failed", step.job.pk)
            kind = type(error).__name__
            return f"This failed in a way that Tercet did not expect ({kind}). The worker's log has more."
        return describe(error)
    return ""


def fail(step: Step, cause: str) -> None:
    if step._current().exists():
        end(step.job, Job.State.FAILED, cause)


@transaction.atomic
def hand_back(step: Step) -> None:
    """Free a part for the next worker at once. With no lease left to run out, it counts as no loss."""
    # The job is locked before its part, as everywhere. Its pace is measured anew, without the pause.
    Job.objects.filter(pk=step.job.pk).update(paced_at=None)
    step._current().update(attempt=F("attempt") + 1, leased_until=None)


def run_here(job: Job, *, watch: Callable[[Job], None] = lambda job: None) -> Job:
    """Run a job of the local queue to its end, in this process. Raises if it does not succeed."""
    try:
        while step := claim(claimable().filter(job=job)):
            run(step)
            job.refresh_from_db()
            watch(job)
    except KeyboardInterrupt:
        cancel(job)
        raise
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        refusal = disk.DiskFull if job.error.startswith(disk.FULL) else TercetError
        raise refusal(job.error or "This was cancelled.")
    return job


def fail_orphans() -> None:
    """End the local jobs whose process was killed, as no worker would ever take them."""
    quiet = timezone.now() - 3 * lease()
    renewed = Part.objects.filter(job=OuterRef("pk"), leased_until__gt=quiet)
    for job in Job.objects.filter(~Exists(renewed), queue=LOCAL, state=Job.State.OPEN, touched__lt=quiet):
        end(job, Job.State.FAILED, "The process that was running this was stopped.")


def describe(error: Exception) -> str:
    if isinstance(error, TercetError):
        return str(error)
    if disk.caused(error):
        return disk.explain(error)
    if isinstance(error, MemoryError):
        return "The worker ran out of memory."
    if isinstance(error, OSError):
        return f"The worker could not use its disk: {error.strerror or error}."
    return str(error)


@contextmanager
def renewing(step: Step) -> Iterator[None]:
    """Keep the part's lease from running out."""
    stopped = threading.Event()

    def renew() -> None:
        while not stopped.wait(lease().total_seconds() / 4):
            with suppress(DatabaseError, InterfaceError):  # the next round tries again
                step._current().update(leased_until=timezone.now() + lease())
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()

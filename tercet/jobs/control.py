"""Starting, stopping and watching jobs."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from tercet.base import disk
from tercet.jobs.models import LOCAL, Job, Part, Worker, lease


@transaction.atomic
def start(
    kind: str,
    *,
    scope: str,
    title: str,
    params: Mapping[str, object],
    queue: str = "default",
    parts: Sequence[Mapping[str, object]] = (),
    total: int = 0,
) -> Job:
    """Workers share `parts` among them, and then one runs a last part that has no params."""
    job = Job.objects.create(kind=kind, scope=scope, title=title, params=params, queue=queue, total=total)
    shared = [Part(job=job, params=part) for part in parts]
    Part.objects.bulk_create([*shared, Part(job=job, last=True)], batch_size=500)
    _wake_on_commit(queue)
    return job


def cancel(job: Job) -> None:
    end(job, Job.State.CANCELLED)


def end(job: Job, state: Job.State, error: str = "") -> None:
    Job.objects.filter(pk=job.pk, state=Job.State.OPEN).update(
        state=state, error=error, touched=timezone.now()
    )


@transaction.atomic
def resume(job: Job, *, queue: str) -> None:
    """Reopen a failed or cancelled job. Parts that are done stay done."""
    ended = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    reopened = ended.update(
        state=Job.State.OPEN, error="", queue=queue, paced_at=None, touched=timezone.now()
    )
    if reopened:
        job.parts.filter(done=False).update(attempt=F("attempt") + 1, losses=0, leased_until=None)
        _wake_on_commit(queue)


def time_left(job: Job) -> timedelta | None:
    if not (job.is_open and job.paced_at and job.paced_from < job.done < job.total):
        return None
    elapsed = timezone.now() - job.paced_at
    done_meanwhile = job.done - job.paced_from
    remaining = job.total - job.done
    return elapsed * (remaining / done_meanwhile)


def waiting_for(job: Job) -> str:
    """Why an open job is not moving, or nothing if it is."""
    now = timezone.now()
    if not job.is_open:
        return ""
    if disk.is_full():
        return f"{disk.FULL} This is on hold until there is room on the server."
    if job.queue == LOCAL or job.parts.filter(done=False, leased_until__gt=now).exists():
        return ""
    if Worker.objects.filter(queue=job.queue, seen__gt=now - lease()).exists():
        return "Waiting for a worker to come free."
    remedy = f"tercet worker --queue {job.queue}" if settings.REDIS_URL else "tercet serve"
    return f"No worker is listening, so this is on hold. It goes on once one is started with: {remedy}"


def _wake_on_commit(queue: str) -> None:
    if queue != LOCAL:
        from tercet.jobs.broker import wake  # Celery is slow to import, and most commands never need it

        transaction.on_commit(partial(wake, queue))

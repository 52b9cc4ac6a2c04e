"""Cancelling, resuming and removing a run."""

from django.db import transaction

from annotate.activity import Actor, record
from evaluation.models import Run
from tercet.jobs import control


@transaction.atomic
def cancel_run(run: Run, *, by: Actor | None = None) -> None:
    assert run.job
    control.cancel(run.job)
    _log("Cancelled", run, by)


@transaction.atomic
def resume_run(run: Run, *, by: Actor | None = None) -> None:
    assert run.job
    control.resume(run.job, queue="models" if run.kind == Run.Kind.MODEL else "default")
    _log("Resumed", run, by)


@transaction.atomic
def remove_run(run: Run, *, by: Actor | None = None) -> None:
    if run.job:
        control.cancel(run.job)
    run.delete()
    _log("Removed", run, by)


def _log(done: str, run: Run, by: Actor | None) -> None:
    record(by, f"{done} the run of {run.name} on {run.release}", project=run.release.project)

"""Probing an encoder on a stored set. Each task's result is kept as it comes, so a resumed run goes on from there."""

from collections.abc import Callable
from functools import partial
from typing import TypedDict

from django.db import transaction

from annotate.activity import Actor, record
from evaluation.locations import allowed_location
from evaluation.models import ProbeFile, ProbeResult, ProbeRun, ProbeSet
from evaluation.probe_sets.storing import files_of, verify
from evaluation.probing.files import stored_rows
from evaluation.probing.probes import Encoder, load_encoder, probe_task
from evaluation.probing.tasks import ProbingError
from tercet.base import datafolder
from tercet.jobs import control
from tercet.jobs.running import Step

_QUEUE = "models"


class _ProbeParams(TypedDict):
    """What a "probe" job stores."""

    run: int


class _Progress:
    """A run's progress, in which each task weighs as much as it has texts."""

    def __init__(self, step: Step, files: list[ProbeFile]) -> None:
        self._step = step
        self._texts = sum(file.row_count for file in files)
        self._texts_behind = 0

    def within(self, file: ProbeFile, done: int, total: int) -> None:
        texts_done = file.row_count * done // max(total, 1)
        self._step.progress(self._texts_behind + texts_done, self._texts)

    def leave_behind(self, file: ProbeFile) -> None:
        self._texts_behind += file.row_count


@transaction.atomic
def start_probe_run(probe_set: ProbeSet, *, model: str, by: Actor) -> ProbeRun:
    allowed_location(model)
    if not probe_set.checksum:
        raise ProbingError("This set is not ready yet.")
    run = probe_set.runs.create(model=model)
    params: _ProbeParams = {"run": run.pk}
    run.job = control.start(
        "probe", scope=probe_set.scope, title=f"Probing {model}", params=params, queue=_QUEUE
    )
    run.save(update_fields=["job"])
    record(by, f"Probing {model} on {probe_set.title}")
    return run


@transaction.atomic
def cancel_probe_run(run: ProbeRun, *, by: Actor) -> None:
    assert run.job
    control.cancel(run.job)
    record(by, f"Cancelled {_describe(run)}")


@transaction.atomic
def resume_probe_run(run: ProbeRun, *, by: Actor) -> None:
    assert run.job
    control.resume(run.job, queue=_QUEUE)
    record(by, f"Resumed {_describe(run)}")


@transaction.atomic
def remove_probe_run(run: ProbeRun, *, by: Actor) -> None:
    if run.job:
        control.cancel(run.job)
    run.delete()
    record(by, f"Removed {_describe(run)}")


def probe(step: Step) -> None:
    """The "probe" job. A task that is refused does not stop the others."""
    params: _ProbeParams = step.job.params
    run = ProbeRun.objects.filter(pk=params["run"]).first()
    if not run:
        return  # it was removed, and its job cancelled
    verify(run.probe_set)
    encoder = _encoder_of(run)
    files = files_of(run.probe_set)
    progress = _Progress(step, files)
    refusals = []
    for file in files:
        if not run.results.filter(file=file).exists():
            try:
                _probe_file(run, file, encoder, progress=partial(progress.within, file))
            except ProbingError as error:
                refusals.append(f"{file.task.title} was not probed: {error}")
        progress.leave_behind(file)
    if refusals:
        raise ProbingError("\n".join(refusals))
    step.finish({})


def _encoder_of(run: ProbeRun) -> Encoder:
    """The first attempt settles the revision and the dtype, and a resumed run loads the same."""
    encoder = load_encoder(
        allowed_location(run.model),
        revision=run.details.get("revision", ""),
        dtype=run.details.get("dtype", ""),
    )
    ProbeRun.objects.filter(pk=run.pk).update(details=encoder.details)
    return encoder


def _probe_file(
    run: ProbeRun, file: ProbeFile, encoder: Encoder, *, progress: Callable[[int, int], None]
) -> None:
    rows = stored_rows(file.content)
    found = probe_task(rows, encoder, scratch=datafolder.folder("vectors"), progress=progress)
    with transaction.atomic():
        progress(1, 1)  # which stops here if the run is no longer this worker's
        ProbeResult.objects.create(run=run, file=file, data=found)


def _describe(run: ProbeRun) -> str:
    return f"the probing of {run.model} on {run.probe_set.title}"

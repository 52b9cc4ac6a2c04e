"""Probing an encoder on a stored set. Each task's result is kept as it comes, so a resumed run goes on from there."""

from django.db import transaction

from evaluation.locations import allowed_location
from evaluation.models import ProbeResult, ProbeRun, ProbeSet
from evaluation.probe_sets.storing import files_of, rows_of, verify
from evaluation.probing.probes import load_encoder, probe_task
from evaluation.probing.tasks import ProbingError
from tercet.base import datafolder
from tercet.jobs import control
from tercet.jobs.running import Step


@transaction.atomic
def start_probe_run(probe_set: ProbeSet, *, model: str) -> ProbeRun:
    allowed_location(model)
    if not probe_set.checksum:
        raise ProbingError("This set is not ready yet.")
    run = probe_set.runs.create(model=model)
    run.job = control.start(
        "probe", scope=probe_set.scope, title=f"Probing {model}", params={"run": run.pk}, queue="models"
    )
    run.save(update_fields=["job"])
    return run


def probe(step: Step) -> None:
    if not (run := ProbeRun.objects.filter(pk=step.job.params["run"]).first()):
        return  # it was removed, and its job cancelled
    verify(run.probe_set)
    settled = {name: run.details.get(name, "") for name in ("revision", "dtype")}
    encoder = load_encoder(allowed_location(run.model), **settled)
    ProbeRun.objects.filter(pk=run.pk).update(details=encoder.details)
    texts = {file: sum(sum(row[1:]) for row in file.sizes) for file in files_of(run.probe_set)}
    before, refusals = 0, []

    def progress(done: int, total: int) -> None:
        step.progress(before + texts[file] * done // max(total, 1), sum(texts.values()))

    for file in texts:
        if not run.results.filter(file=file).exists():
            try:
                data = probe_task(
                    rows_of(file), encoder, scratch=datafolder.folder("vectors"), progress=progress
                )
            except ProbingError as error:
                refusals.append(f"{file.task.title} was not probed: {error}")
            else:
                with transaction.atomic():
                    progress(1, 1)  # which stops here if the run is no longer this worker's
                    ProbeResult.objects.create(run=run, file=file, data=data)
        before += texts[file]
    if refusals:
        raise ProbingError("\n".join(refusals))
    step.finish({})


@transaction.atomic
def remove_probe_run(run: ProbeRun) -> None:
    if run.job:
        control.cancel(run.job)
    run.delete()

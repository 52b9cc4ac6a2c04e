"""Previewing, importing and undoing as jobs."""

from django.urls import reverse

from annotate.items.importing import import_file
from annotate.items.undoing import undo_import
from annotate.items.uploads import Upload, find_upload
from annotate.jobs.starting import LONG_ITEMS, JobResult, actor_of, project_of, start_job
from annotate.jobs.stored_forms import (
    ImportParams,
    ImportResult,
    Preview,
    PreviewParams,
    PreviewResult,
    UndoParams,
    options_json,
)
from annotate.models import Import, Member, Project
from annotate.reading import ReadError, ReadingOptions
from tercet.errors import TercetError
from tercet.jobs.models import Job
from tercet.jobs.running import Step, handler


def preview(project: Project, upload: Upload, options: ReadingOptions) -> Preview:
    """What importing would do, as plain data."""
    try:
        report, repeats = import_file(project, upload.path, name=upload.name, options=options, dry_run=True)
    except ReadError as error:
        return {**error.report.as_json(), "repeats": ""}
    return {**report.as_json(), "repeats": repeats.name if repeats else ""}


def start_preview(project: Project, upload: Upload, options: ReadingOptions) -> Job:
    """The job that previews this upload with these options; the same one each time it is asked for."""
    params = PreviewParams(upload=upload.token, options=options_json(options))
    earlier = Job.objects.filter(scope=project.scope, kind="preview", params__upload=upload.token)
    for job in earlier.order_by("-pk"):
        if job.params["options"] == params["options"]:
            return job
    return start_job(project, "preview", title=f"Reading {upload.name}", long=True, params=params)


def start_import(
    project: Project,
    upload: Upload,
    options: ReadingOptions,
    *,
    dry_run: bool = False,
    by: Member | None = None,
) -> Job:
    params = ImportParams(upload=upload.token, options=options_json(options), dry_run=dry_run)
    title = f"Checking {upload.name}" if dry_run else f"Importing {upload.name}"
    return start_job(project, "import", title=title, long=upload.is_long, by=by, params=params)


def start_undo(batch: Import, *, by: Member | None = None) -> Job:
    long = batch.item_count > LONG_ITEMS
    params = UndoParams(batch=batch.pk)
    return start_job(
        batch.project, "undo-import", title=f"Undoing {batch.name}", long=long, by=by, params=params
    )


@handler("preview")
def _preview(step: Step) -> None:
    params: PreviewParams = step.job.params
    project = project_of(step)
    upload = _waiting_upload(project, params["upload"])
    found = preview(project, upload, ReadingOptions(**params["options"]))
    step.finish(PreviewResult(page=reverse("preview", args=[project.slug, upload.token]), preview=found))


@handler("import")
def _import(step: Step) -> None:
    params: ImportParams = step.job.params
    project = project_of(step)
    upload = _waiting_upload(project, params["upload"])
    report, repeats = import_file(
        project,
        upload.path,
        name=upload.name,
        options=ReadingOptions(**params["options"]),
        dry_run=params["dry_run"],
        progress=step.progress,
        by=actor_of(step),
    )
    added = 0
    if repeats:
        message = "This file is imported already."
    elif params["dry_run"]:
        message = f"This would import {report.contents}."
    else:
        added = report.items
        message = f"Imported {report.contents}."
    page = reverse("project", args=[project.slug])
    step.finish(ImportResult(added=added, report=report.as_json(), page=page, message=message))
    upload.remove()


@handler("undo-import")
def _undo(step: Step) -> None:
    params: UndoParams = step.job.params
    project = project_of(step)
    # It is gone if an earlier attempt at this job was killed at its very end.
    if batch := project.imports.filter(pk=params["batch"]).first():
        undo_import(batch, by=actor_of(step))
    step.finish(JobResult(page=reverse("upload", args=[project.slug]), message="The import is undone."))


def _waiting_upload(project: Project, token: str) -> Upload:
    upload = find_upload(project, token)
    if not upload:
        raise TercetError(
            "The upload is gone. Uploads are kept for a day, in a data folder that workers must share."
        )
    return upload

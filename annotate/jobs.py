"""Previewing, importing and undoing as jobs."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.urls import reverse

from annotate.items.importing import import_file, undo_import
from annotate.items.uploads import Upload, find_upload
from annotate.models import Import, Member, Project
from annotate.people.setting_aside import (
    Recount,
    choose,
    finish_recounts,
    recount_person,
    set_aside,
    votes_of,
)
from annotate.reading import ReadError, ReadingOptions
from tercet.base.text import counted
from tercet.errors import Conflict, TercetError
from tercet.jobs import control
from tercet.jobs.models import LOCAL, Job
from tercet.jobs.running import Step, handler, run_here

# Work on fewer items is over before a progress page would have loaded, and needs no worker.
LONG_ITEMS = 20_000


def start_job(
    project: Project,
    kind: str,
    *,
    title: str,
    long: bool,
    by: Member | None = None,
    params: Mapping[str, object] | None = None,
) -> Job:
    """Hand a job to a worker if it is long. Otherwise run it now, and raise if it fails.

    `params` is stored as JSON, and later versions must run it. So each kind of job declares its keys.
    """
    queue = "default" if long else LOCAL
    stored = {"project": project.pk, **(params or {})}
    if by:
        stored["by"] = by.pk
    job = control.start(kind, scope=project.scope, title=title, params=stored, queue=queue)
    return job if long else run_here(job)


def project_of(step: Step) -> Project:
    return Project.objects.get(pk=step.job.params["project"])


def actor_of(step: Step) -> Member | None:
    """Who asked for the job. Version 0.1.0 did not say, and logged its jobs when it queued them."""
    return Member.objects.filter(pk=step.job.params.get("by")).first()


def open_jobs(project: Project, *kinds: str) -> list[Job]:
    return list(Job.objects.filter(scope=project.scope, kind__in=kinds, state=Job.State.OPEN).order_by("pk"))


def preview(project: Project, upload: Upload, options: ReadingOptions) -> dict[str, Any]:
    """What importing would do, as plain data."""
    try:
        report, repeats = import_file(project, upload.path, name=upload.name, options=options, dry_run=True)
    except ReadError as error:
        report, repeats = error.report, None
    return report.as_json() | {"repeats": repeats.name if repeats else ""}


def start_preview(project: Project, upload: Upload, options: ReadingOptions) -> Job:
    """The job that previews this upload with these options; the same one each time it is asked for."""
    params = {"upload": upload.token, "options": asdict(options)}
    earlier = Job.objects.filter(scope=project.scope, kind="preview", params__upload=upload.token)
    for job in earlier.order_by("-pk"):
        if job.params["options"] == params["options"]:
            return job
    return start_job(project, "preview", title=f"Reading {upload.name}", long=True, params=params)


def start_import(project: Project, upload: Upload, options: ReadingOptions, *, dry_run: bool = False) -> Job:
    params = {"upload": upload.token, "options": asdict(options), "dry_run": dry_run}
    title = f"{'Checking' if dry_run else 'Importing'} {upload.name}"
    return start_job(project, "import", title=title, long=upload.is_long, params=params)


def start_undo(batch: Import) -> Job:
    long = batch.item_count > LONG_ITEMS
    return start_job(
        batch.project, "undo-import", title=f"Undoing {batch.name}", long=long, params={"batch": batch.pk}
    )


def start_setting_aside(member: Member, *, aside: bool) -> Job:
    choose(member, aside=aside)
    long = votes_of(member)[500:].exists()
    title = "Setting votes aside" if aside else "Putting votes back"
    return start_job(member.project, "set-aside", title=title, long=long, params={"member": member.pk})


def can_be_cancelled(job: Job) -> bool:
    """Setting aside is not stopped halfway, which would leave some of the votes counted."""
    return job.kind != "set-aside"


def cancel_job(job: Job) -> None:
    if not can_be_cancelled(job):
        raise Conflict("This cannot be stopped halfway. You can reverse it on the dashboard, even now.")
    control.cancel(job)


@handler("set-aside")
def _set_aside(step: Step) -> None:
    job = step.job
    member = Member.objects.get(pk=job.params["member"])
    later = Job.objects.filter(scope=job.scope, kind=job.kind, params__member=member.pk, pk__gt=job.pk)
    if "aside" in job.params and not later.exists():  # version 0.1.0 left the choice itself to the job
        recount = set_aside(member, aside=job.params["aside"])
    else:
        recount = recount_person(member)
    page = reverse("project", args=[member.project.slug])
    step.finish({"page": page, "message": _describe_recount(member, recount)})


@handler("recount")
def _recount(step: Step) -> None:
    """Queued by the upgrade from version 0.1.0, for people whose votes it left in the wrong state."""
    project = project_of(step)
    finish_recounts(project)
    step.finish({"page": reverse("project", args=[project.slug])})


def _describe_recount(member: Member, recount: Recount) -> str:
    if recount.aside:
        sentences = [f"Set aside {counted(recount.votes, 'vote')} of {member.name}; their slots are open."]
    else:
        sentences = [f"Counting {counted(recount.counted, 'vote')} of {member.name} again."]
        if surplus := recount.votes - recount.counted:
            sentences.append(f"For {surplus:,} more, another vote has the place.")
    if recount.stranded:
        examples = counted(recount.stranded, "item that is an example", "items that are examples")
        sentences.append(f"Left out, since no new vote could be blind: {examples} in the manual.")
    return " ".join(sentences)


@handler("preview")
def _preview(step: Step) -> None:
    project, upload, options = _arguments(step)
    page = reverse("preview", args=[project.slug, upload.token])
    step.finish({"page": page, "preview": preview(project, upload, options)})


@handler("import")
def _import(step: Step) -> None:
    project, upload, options = _arguments(step)
    dry_run = step.job.params["dry_run"]
    report, repeats = import_file(
        project, upload.path, name=upload.name, options=options, dry_run=dry_run, progress=step.progress
    )
    done = f"{'This would import' if dry_run else 'Imported'} {report.contents}."
    result = {"added": 0 if repeats or dry_run else report.items, "report": report.as_json()}
    page = reverse("project", args=[project.slug])
    step.finish(result | {"page": page, "message": "This file is imported already." if repeats else done})
    upload.remove()


@handler("undo-import")
def _undo(step: Step) -> None:
    project = project_of(step)
    for batch in project.imports.filter(pk=step.job.params["batch"]):
        undo_import(batch)
    step.finish({"page": reverse("upload", args=[project.slug]), "message": "The import is undone."})


def _arguments(step: Step) -> tuple[Project, Upload, ReadingOptions]:
    project = project_of(step)
    if not (upload := find_upload(project, step.job.params["upload"])):
        raise TercetError(
            "The upload is gone. Uploads are kept for a day, in a data folder that workers must share."
        )
    return project, upload, ReadingOptions(**step.job.params["options"])

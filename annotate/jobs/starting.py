"""Starting, finding and cancelling a project's jobs, of whatever kind."""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

from annotate.activity import record
from annotate.models import Member, Project
from tercet.errors import Conflict
from tercet.jobs import control
from tercet.jobs.models import LOCAL, Job
from tercet.jobs.running import Step, run_here

# Work on fewer items is over before a progress page would have loaded, and needs no worker.
LONG_ITEMS = 20_000


class JobResult(TypedDict):
    """What the result of every kind of job has."""

    page: str  # where the browser goes when the job is done
    message: NotRequired[str]  # what it is told there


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


def can_be_cancelled(job: Job) -> bool:
    """Setting aside is not stopped halfway, which would leave some of the votes counted."""
    return job.kind != "set-aside"


def cancel_job(job: Job, *, by: Member) -> None:
    if not can_be_cancelled(job):
        raise Conflict("This cannot be stopped halfway. You can reverse it on the dashboard, even now.")
    control.cancel(job)
    record(by, f"Cancelled: {job.title}")

"""Releases, analyses and audits as jobs.

A job's params and result are stored, and a later version must be able to run it. So each kind declares its keys,
besides the `project` and `by` that `start_job` adds.
"""

from typing import TypedDict, cast

from django.urls import reverse

from adjudicate.dashboard.analysis import analyse
from adjudicate.dashboard.auditing import audit_project, check_auditable
from adjudicate.dashboard.findings import AnalysisParams, keep
from adjudicate.releases.freezing import MAKING_A_RELEASE, make_release, preview_release
from adjudicate.splits import Shares, parse_shares
from annotate.jobs import LONG_ITEMS, actor_of, open_jobs, project_of, start_job
from annotate.models import Item, Member, Project
from tercet.jobs.models import Job
from tercet.jobs.running import Step, handler


class _PageResult(TypedDict):
    page: str  # where the browser goes when the job is done


class _ReleaseParams(TypedDict):
    shares: Shares
    seed: int | None


class _ReleaseResult(_PageResult):
    message: str
    release: int  # its number


class PreviewParams(TypedDict):
    splits: str  # the shares as typed, which the page hands on to the release
    seed: int | None


class PreviewResult(_PageResult):
    splits: dict[str, int]  # the number of items in each
    seed: int
    warning: str


def start_release(project: Project, *, shares: Shares, seed: int | None, by: Member | None = None) -> Job:
    params = _ReleaseParams(shares=shares, seed=seed)
    return start_job(project, "release", title=MAKING_A_RELEASE, long=is_long(project), by=by, params=params)


def start_release_preview(project: Project, *, splits: str, seed: int | None) -> Job:
    params = PreviewParams(splits=splits, seed=seed)
    title = "Previewing a release"
    return start_job(project, "preview-release", title=title, long=is_long(project), params=params)


def start_audit(project: Project, *, by: Member | None = None) -> Job:
    """The audit that is under way, or else a new one."""
    check_auditable(project)
    if under_way := open_jobs(project, "audit"):
        return under_way[0]
    return start_job(project, "audit", title="Auditing", long=True, by=by)


def is_long(project: Project) -> bool:
    return Item.objects.filter(project=project)[LONG_ITEMS:].exists()


@handler("release")
def _release(step: Step) -> None:
    project = project_of(step)
    params = cast(_ReleaseParams, step.job.params)
    release, is_new = make_release(
        project, shares=params["shares"], seed=params["seed"], progress=step.progress, by=actor_of(step)
    )
    number = release.number
    message = f"Release {number} is made." if is_new else f"Nothing has changed since release {number}."
    page = reverse("release", args=[project.slug, number])
    step.finish(_ReleaseResult(page=page, message=message, release=number))


@handler("preview-release")
def _preview_release(step: Step) -> None:
    project = project_of(step)
    params = cast(PreviewParams, step.job.params)
    shares = parse_shares(params["splits"]) if params["splits"] else []
    division = preview_release(project, shares=shares, seed=params["seed"])
    page = f"{reverse('releases', args=[project.slug])}?preview={step.job.pk}"
    step.finish(
        PreviewResult(page=page, splits=division.sizes, seed=division.seed, warning=division.warning())
    )


@handler("analysis")
def _analyse(step: Step) -> None:
    project = project_of(step)
    params = cast(AnalysisParams, step.job.params)
    analysis = analyse(project)
    with step.finishing(result=_PageResult(page=reverse("project", args=[project.slug]))):
        keep(project, "analysis", analysis, state=params["state"])


@handler("audit")
def _audit(step: Step) -> None:
    project = project_of(step)
    audit_project(project, by=actor_of(step))
    step.finish(_PageResult(page=reverse("audit", args=[project.slug])))

"""Releases, analyses and audits as jobs."""

from django.urls import reverse

from adjudicate.dashboard.analysis import analyse
from adjudicate.dashboard.findings import audit_project, keep
from adjudicate.releases.freezing import make_release, preview_release
from adjudicate.splits import Shares, parse_shares
from annotate.jobs import LONG_ITEMS, project_of, start_job
from annotate.models import Item, Project
from tercet.jobs.models import Job
from tercet.jobs.running import Step, handler


def start_release(project: Project, *, shares: Shares, seed: int | None) -> Job:
    return start_job(
        project,
        "release",
        title="Making a release",
        long=is_long(project),
        params={"shares": shares, "seed": seed},
    )


def start_release_preview(project: Project, *, splits: str, seed: int | None) -> Job:
    """`splits` are the shares as typed, which the page hands on to the release."""
    title = "Previewing a release"
    return start_job(
        project,
        "preview-release",
        title=title,
        long=is_long(project),
        params={"splits": splits, "seed": seed},
    )


def is_long(project: Project) -> bool:
    return Item.objects.filter(project=project)[LONG_ITEMS:].exists()


@handler("release")
def _release(step: Step) -> None:
    project, params = project_of(step), step.job.params
    release, is_new = make_release(
        project, shares=params["shares"], seed=params["seed"], progress=step.progress
    )
    message = (
        f"Release {release.number} is made."
        if is_new
        else f"Nothing has changed since release {release.number}."
    )
    page = reverse("release", args=[project.slug, release.number])
    step.finish({"page": page, "message": message, "release": release.number})


@handler("preview-release")
def _preview_release(step: Step) -> None:
    project, params = project_of(step), step.job.params
    shares = parse_shares(params["splits"]) if params["splits"] else []
    division = preview_release(project, shares=shares, seed=params["seed"])
    page = f"{reverse('releases', args=[project.slug])}?preview={step.job.pk}"
    step.finish(
        {"page": page, "splits": division.sizes, "seed": division.seed, "warning": division.warning()}
    )


@handler("analysis")
def _analyse(step: Step) -> None:
    project = project_of(step)
    data = analyse(project)
    with step.finishing(result={"page": reverse("project", args=[project.slug])}):
        keep(project, "analysis", data, state=step.job.params["state"])


@handler("audit")
def _audit(step: Step) -> None:
    project = project_of(step)
    audit_project(project)
    step.finish({"page": reverse("audit", args=[project.slug])})

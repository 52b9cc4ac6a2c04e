"""Keeping a project's analysis and audit, each with its age."""

from datetime import timedelta
from typing import TypedDict

from django.db.models import Q
from django.utils import timezone

from adjudicate.dashboard.analysis import Analysis, analyse, fingerprint
from adjudicate.models import Finding
from adjudicate.statistics.audit import Audit
from adjudicate.summary import Summary
from annotate.jobs import start_job
from annotate.models import Member, Project
from tercet.jobs.models import Job

_AT_ONCE_ITEMS = 2000
_AT_ONCE_VOTES = 6000
_AT_MOST_EVERY = timedelta(seconds=30)


class AnalysisParams(TypedDict):
    """What the job that renews an analysis stores."""

    state: str  # the project's fingerprint when the job was started


def find(project: Project, kind: str) -> Finding | None:
    return Finding.objects.filter(project=project, kind=kind).first()


def keep(project: Project, kind: str, data: Analysis | Audit, *, state: str = "") -> Finding:
    values = {"data": data, "fingerprint": state, "made": timezone.now()}
    Finding.objects.bulk_create(
        [Finding(project=project, kind=kind, **values)],
        update_conflicts=True,
        unique_fields=["project", "kind"],
        update_fields=list(values),
    )
    return Finding.objects.get(project=project, kind=kind)


def forget_names(project: Project, names: list[str]) -> None:
    Finding.objects.filter(project=project, kind="analysis").delete()
    if found := find(project, "audit"):
        found.data["by_author"] = [part for part in found.data["by_author"] if part["name"] not in names]
        found.save(update_fields=["data"])


def current_analysis(
    project: Project, summary: Summary, members: list[Member]
) -> tuple[Finding | None, bool]:
    """The latest analysis, and whether it is up to date. A stale one is renewed, now or in the background."""
    state = fingerprint(summary, members)
    found = find(project, "analysis")
    if found and found.fingerprint == state:
        return found, True
    if summary.items <= _AT_ONCE_ITEMS and summary.votes <= _AT_ONCE_VOTES:
        return keep(project, "analysis", analyse(project), state=state), True
    jobs = Job.objects.filter(scope=project.scope, kind="analysis")
    open_or_recent = Q(state=Job.State.OPEN) | Q(touched__gt=timezone.now() - _AT_MOST_EVERY)
    if not jobs.filter(open_or_recent).exists():
        jobs.delete()
        params = AnalysisParams(state=state)
        start_job(project, "analysis", title="Working out the figures", long=True, params=params)
    return found, False

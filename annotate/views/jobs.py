"""Watching a project's background job."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotate.activity import record
from annotate.jobs import can_be_cancelled, cancel_job
from annotate.models import Member
from annotate.views.access import for_leads
from tercet.errors import TercetError
from tercet.jobs import control
from tercet.jobs.models import Job


def job_progress(job: Job) -> dict[str, Any]:
    """The context of annotate/_progress.html."""
    left = control.time_left(job)
    minutes = round(left.total_seconds() / 60) if left else None
    words = "" if minutes is None else f"about {minutes:,} min left" if minutes else "under a minute left"
    return {
        "job": job,
        "waiting": control.waiting_for(job),
        "time_left": words,
        "can_be_cancelled": can_be_cancelled(job),
    }


def started(request: HttpRequest, job: Job, member: Member) -> HttpResponse:
    record(member, job.title)
    return follow(request, job, member.project.slug)


def follow(request: HttpRequest, job: Job, slug: str) -> HttpResponse:
    """Go to a job's result, which names a page and may have a message, or else to its progress."""
    if job.state != Job.State.DONE:
        return redirect("job", slug, job.pk)
    if message := job.result.get("message"):
        messages.success(request, message)
    return redirect(job.result["page"])


@for_leads
def watch(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, scope=member.project.scope)
    if request.method == "POST":
        try:
            cancel_job(job)
            record(member, f"Cancelled: {job.title}")
        except TercetError as error:
            messages.error(request, str(error))
        return redirect(request.path)
    if job.state == Job.State.DONE and "X-Tercet-Poll" not in request.headers:
        return follow(request, job, member.project.slug)
    return render(request, "annotate/job.html", job_progress(job))

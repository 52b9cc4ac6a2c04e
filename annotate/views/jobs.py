"""Watching a project's background job."""

from datetime import timedelta
from typing import TypedDict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotate.jobs import JobResult, can_be_cancelled, cancel_job
from annotate.models import Member
from annotate.views.access import for_leads
from tercet.errors import TercetError
from tercet.jobs import control
from tercet.jobs.models import Job


class Progress(TypedDict):
    """The context of annotate/_progress.html."""

    job: Job
    waiting: str
    time_left: str
    can_be_cancelled: bool


def job_progress(job: Job) -> Progress:
    return Progress(
        job=job,
        waiting=control.waiting_for(job),
        time_left=_in_words(control.time_left(job)),
        can_be_cancelled=can_be_cancelled(job),
    )


def _in_words(time_left: timedelta | None) -> str:
    if not time_left:
        return ""
    minutes = round(time_left.total_seconds() / 60)
    return f"about {minutes:,} min left" if minutes else "under a minute left"


def follow(request: HttpRequest, job: Job, slug: str) -> HttpResponse:
    """Go to a job's result, which names a page and may have a message, or else to its progress."""
    if job.state != Job.State.DONE:
        return redirect("job", slug, job.pk)
    result: JobResult = job.result
    if message := result.get("message"):
        messages.success(request, message)
    return redirect(result["page"])


@for_leads
def watch(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, scope=member.project.scope)
    if request.method == "POST":
        try:
            cancel_job(job, by=member)
        except TercetError as error:
            messages.error(request, str(error))
        return redirect(request.path)
    if job.state == Job.State.DONE and "X-Tercet-Poll" not in request.headers:
        return follow(request, job, member.project.slug)
    return render(request, "annotate/job.html", job_progress(job))

"""A release's leaderboard, and comparing two of its runs."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from adjudicate.models import Release
from annotate.models import Member
from annotate.views.access import for_reviewers
from annotate.views.jobs import job_progress
from evaluation.leaderboard import DOWNLOADS, download, ranked_runs
from evaluation.models import Run
from evaluation.results import compare_runs
from tercet.errors import TercetError
from tercet.views import attachment


@for_reviewers
def latest(request: HttpRequest, member: Member) -> HttpResponse:
    if release := Release.of(member.project).last():
        return redirect("leaderboard", member.project.slug, release.number)
    return render(request, "evaluation/no_release.html")


@for_reviewers
def leaderboard(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    project = member.project
    release = get_object_or_404(Release.of(project), number=number)
    if (ending := request.GET.get("download", "")) in DOWNLOADS:
        return attachment(
            download(release, ending), f"{project.slug}-{number}-leaderboard.{ending}", DOWNLOADS[ending]
        )
    runs = list(Run.of(project).filter(release=release).order_by("-pk"))
    stopped = [run for run in runs if run.job and not (run.results or run.job.is_open)]
    context = {
        "release": release,
        "numbers": Release.of(project).values_list("number", flat=True),
        "splits": list(ranked_runs(release).items()),
        "running": [(run, job_progress(run.job)) for run in runs if run.job and run.job.is_open],
        "stopped": stopped,
        "latest_stopped": stopped[:1] == runs[:1],
    }
    return render(request, "evaluation/leaderboard.html", context)


@for_reviewers
def compare(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    release = get_object_or_404(Release.of(member.project), number=number)
    chosen = request.GET.getlist("run")
    runs = [run for ranked in ranked_runs(release).values() for run in ranked if str(run.pk) in chosen]
    try:
        if len(runs) != 2:
            raise TercetError("Tick exactly two runs to compare.")
        comparison = compare_runs(*runs)
    except TercetError as error:
        messages.error(request, str(error))
        return redirect("leaderboard", member.project.slug, number)
    context = {"release": release, "first": runs[0], "second": runs[1], "comparison": comparison}
    return render(
        request, "evaluation/compare.html", context | {"difference": comparison.difference.as_json()}
    )

"""A release's leaderboard, and comparing two of its runs."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from adjudicate.models import Release
from annotate.models import Member
from annotate.views.access import for_reviewers
from annotate.views.jobs import job_progress
from evaluation.runs.downloads import DOWNLOADS, download
from evaluation.runs.leaderboard import ranked, runs_on, standings
from evaluation.runs.measuring import compare_runs
from tercet.base.http import attachment
from tercet.errors import TercetError


@for_reviewers
def latest(request: HttpRequest, member: Member) -> HttpResponse:
    if release := Release.of(member.project).last():
        return redirect("leaderboard", member.project.slug, release.number)
    return render(request, "evaluation/no_release.html")


@for_reviewers
def leaderboard(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    project = member.project
    release = get_object_or_404(Release.of(project), number=number)
    ending = request.GET.get("download", "")
    if ending in DOWNLOADS:
        file_name = f"{project.slug}-{number}-leaderboard.{ending}"
        return attachment(download(release, ending), file_name, DOWNLOADS[ending])
    runs = runs_on(release)
    stopped = [run for run in runs if run.job and not (run.results or run.job.is_open)]
    context = {
        "release": release,
        "numbers": Release.of(project).values_list("number", flat=True),
        "splits": list(ranked(runs).items()),
        "running": [(run, job_progress(run.job)) for run in runs if run.job and run.job.is_open],
        "stopped": stopped,
        "latest_stopped": stopped[:1] == runs[:1],
    }
    return render(request, "evaluation/leaderboard.html", context)


@for_reviewers
def compare(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    release = get_object_or_404(Release.of(member.project), number=number)
    chosen = request.GET.getlist("run")
    pair = [standing for standing in standings(release) if str(standing.run.pk) in chosen]
    try:
        if len(pair) != 2:
            raise TercetError("Tick exactly two runs to compare.")
        comparison = compare_runs(pair[0].run, pair[1].run)
    except TercetError as error:
        messages.error(request, str(error))
        return redirect("leaderboard", member.project.slug, number)
    context = {
        "release": release,
        "first": pair[0],
        "second": pair[1],
        "comparison": comparison,
        "difference": comparison.difference.as_json(),
    }
    return render(request, "evaluation/compare.html", context)

"""Making and looking at releases."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from adjudicate.jobs import start_release
from adjudicate.live import project_summary
from adjudicate.models import Release
from adjudicate.releases import describe_release, release_summary
from adjudicate.splits import EXAMPLE, parse_shares
from adjudicate.verdicts import Status
from annotate import display
from annotate.jobs import open_jobs
from annotate.models import Member, Role
from annotate.views.access import for_reviewers
from annotate.views.jobs import started
from tercet.forms import Form


class _ReleaseForm(Form):
    splits = forms.CharField(
        help_text=f"Such as {EXAMPLE}, for items that have no split. Left empty, the last release's shares are "
        "used; with none, such items are test. A model can be given examples only from a train split.",
        required=False,
        max_length=300,
    )
    seed = forms.IntegerField(min_value=0, max_value=10**9, required=False)


@for_reviewers
def releases(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = _ReleaseForm(request.POST if request.method == "POST" and member.role == Role.LEAD else None)
    if form.is_valid():
        with form.showing_refusals():
            shares = parse_shares(text) if (text := form.cleaned_data["splits"]) else []
            return started(
                request, start_release(project, shares=shares, seed=form.cleaned_data["seed"]), member
            )
    context = {
        "form": form,
        "summary": project_summary(project),
        "releases": [(release, list(describe_release(release))) for release in Release.of(project).reverse()],
        "jobs": open_jobs(project, "release"),
    }
    return render(request, "adjudicate/releases.html", context)


@for_reviewers
def release(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    found = get_object_or_404(Release.of(member.project), number=number)
    summary = release_summary(found)
    context = {
        "release": found,
        "sentences": describe_release(found),
        "statuses": [
            (status.value, summary.statuses[status]) for status in Status if status is not Status.PENDING
        ],
        "kappa": summary.agreement["fleiss_kappa"],
        "choices": display.choices(member.project.task.judged),
    }
    return render(request, "adjudicate/release.html", context)

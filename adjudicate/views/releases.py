"""Making and looking at releases."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from adjudicate.forms.releases import ReleaseForm
from adjudicate.items.live import project_summary
from adjudicate.jobs import PreviewParams, PreviewResult, start_release, start_release_preview
from adjudicate.models import Release
from adjudicate.releases.reading import describe_release, release_summary
from adjudicate.splits import in_usual_order, parse_shares
from adjudicate.verdicts import Status
from annotate import display
from annotate.jobs import open_jobs
from annotate.models import Member, Project, Role
from annotate.views.access import for_reviewers
from annotate.views.jobs import follow
from tercet.base.text import number_in
from tercet.jobs.models import Job


class _Preview(NamedTuple):
    splits: str  # the shares, as typed
    seed: int
    sizes: list[tuple[str, int]]
    items: int
    warning: str


@for_reviewers
def releases(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    preview = _find_preview(project, number_in(request.GET.get("preview")))
    posted = request.POST if request.method == "POST" and member.role == Role.LEAD else None
    initial = {"splits": preview.splits, "seed": preview.seed} if preview else None
    form = ReleaseForm(posted, initial=initial)
    if form.is_valid():
        with form.showing_refusals():
            splits = form.cleaned_data["splits"]
            seed = form.cleaned_data["seed"]
            shares = parse_shares(splits) if splits else []
            # A split holds for good, so with shares the page's first button only shows it.
            asked = request.POST.get("preview")
            if asked == "only" or (asked and shares):
                job = start_release_preview(project, splits=splits, seed=seed)
            else:
                job = start_release(project, shares=shares, seed=seed, by=member)
            return follow(request, job, member.project.slug)
    context = {
        "form": form,
        "preview": None if form.errors else preview,
        "summary": project_summary(project),
        "releases": [(release, list(describe_release(release))) for release in Release.of(project).reverse()],
        "jobs": open_jobs(project, "release", "preview-release"),
    }
    return render(request, "adjudicate/releases.html", context)


def _find_preview(project: Project, pk: int) -> _Preview | None:
    job = Job.objects.filter(pk=pk, scope=project.scope, kind="preview-release", state=Job.State.DONE).first()
    if not job:
        return None
    params: PreviewParams = job.params
    result: PreviewResult = job.result
    sizes = result["splits"]
    return _Preview(
        splits=params["splits"],
        seed=result["seed"],
        sizes=[(split, sizes[split]) for split in in_usual_order(sizes)],
        warning=result["warning"],
        items=sum(sizes.values()),
    )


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

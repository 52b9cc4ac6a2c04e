"""One probing set: its tasks, its runs and its charts."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.models import Item
from annotate.views.access import for_any_lead, user_of
from annotate.views.jobs import job_progress
from evaluation.forms.probing import ProbeRunForm, SampleForm
from evaluation.models import ProbeFile, ProbeSet
from evaluation.probe_sets.people import MAX_SAMPLE, send_to_volunteers
from evaluation.probe_sets.report import skipped_tasks, task_reports
from evaluation.probe_sets.results_csv import results_csv
from evaluation.probe_sets.running import (
    cancel_probe_run,
    remove_probe_run,
    resume_probe_run,
    start_probe_run,
)
from evaluation.probe_sets.storing import remove_set
from evaluation.probing.tables import POOLING_TITLES
from tercet.base.http import attachment
from tercet.errors import TercetError


@for_any_lead
def show(request: HttpRequest, pk: int) -> HttpResponse:
    probe_set = _find(request, pk)
    user = user_of(request)
    assert probe_set.job
    if "remove" in request.POST:
        remove_set(probe_set, by=user)
        return redirect("probing")
    form = ProbeRunForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals("model"):
            start_probe_run(probe_set, model=form.cleaned_data["model"], by=user)
            return redirect("probe-set", pk)
    runs = [run for run in probe_set.runs.select_related("job").order_by("pk") if run.job]
    reports = task_reports(probe_set, pooling=_pooling(request))
    context = {
        "set": probe_set,
        "form": form,
        "reports": reports,
        "results": sum(len(report.results) for report in reports),
        "skipped": skipped_tasks(probe_set),
        "runs": runs,
        "running": [(run, job_progress(run.job)) for run in runs if run.job and run.job.is_open],
        "poolings": {"": "Best on validation", **POOLING_TITLES}.items(),
        "pooling": _pooling(request),
        **job_progress(probe_set.job),
    }
    return render(request, "evaluation/probing/set.html", context)


@for_any_lead
@require_POST
def change_run(request: HttpRequest, pk: int, run: int) -> HttpResponse:
    found = get_object_or_404(_find(request, pk).runs.all(), pk=run)
    user = user_of(request)
    action = request.POST.get("action", "")
    if action == "remove":
        remove_probe_run(found, by=user)
    elif action == "cancel":
        cancel_probe_run(found, by=user)
    elif action == "resume":
        resume_probe_run(found, by=user)
    return redirect("probe-set", pk)


@for_any_lead
@require_POST
def send_sample(request: HttpRequest, pk: int, task: str) -> HttpResponse:
    file = _find_file(request, pk, task)
    form = SampleForm(request.POST)
    try:
        if not form.is_valid():
            raise TercetError(f"A sample can have from 2 to {MAX_SAMPLE:,} texts.")
        project = send_to_volunteers(file, size=form.cleaned_data["size"], lead=user_of(request))
    except TercetError as error:
        messages.error(request, str(error))
        return redirect("probe-set", pk)
    texts = Item.of(project).count()
    messages.success(request, f"The project has {texts:,} texts. Invite three people to label them.")
    return redirect("people", project.slug)


@for_any_lead
def download_task(request: HttpRequest, pk: int, task: str) -> HttpResponse:
    file = _find_file(request, pk, task)
    return attachment(file.content, f"{task}.tsv", "text/tab-separated-values")


@for_any_lead
def download_chart(request: HttpRequest, pk: int, task: str) -> HttpResponse:
    for report in task_reports(_find(request, pk), pooling=_pooling(request)):
        if report.file.name == task and report.results:
            return attachment(report.svg, f"{task}.svg", "image/svg+xml")
    raise Http404


@for_any_lead
def download_results(request: HttpRequest, pk: int) -> HttpResponse:
    return attachment(results_csv(_find(request, pk)), f"probing-{pk}.csv", "text/csv")


def _find(request: HttpRequest, pk: int) -> ProbeSet:
    return get_object_or_404(ProbeSet.of(user_of(request)), pk=pk)


def _find_file(request: HttpRequest, pk: int, task: str) -> ProbeFile:
    return get_object_or_404(_find(request, pk).files.all(), name=task)


def _pooling(request: HttpRequest) -> str:
    """Empty for whichever did best on the validation split."""
    pooling = request.GET.get("pooling", "")
    return pooling if pooling in POOLING_TITLES else ""

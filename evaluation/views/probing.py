"""One probing set: its tasks, its runs and its charts."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.activity import record
from annotate.models import Item
from annotate.views.access import for_any_lead, user_of
from annotate.views.jobs import job_progress
from evaluation.forms.probing import ProbeRunForm, SampleForm
from evaluation.models import ProbeSet
from evaluation.probe_sets.people import MAX_SAMPLE, send_to_volunteers
from evaluation.probe_sets.report import results_csv, task_reports
from evaluation.probe_sets.running import remove_probe_run, start_probe_run
from evaluation.probe_sets.storing import remove_set
from evaluation.probing.tables import POOLING_TITLES
from evaluation.probing.tasks import TASKS
from tercet.base.http import attachment
from tercet.errors import TercetError
from tercet.jobs import control


@for_any_lead
def show(request: HttpRequest, pk: int) -> HttpResponse:
    probe_set, user = _find(request, pk), user_of(request)
    assert probe_set.job
    if "remove" in request.POST:
        remove_set(probe_set)
        record(user, f"Removed the probing set {probe_set.title}")
        return redirect("probing")
    form = ProbeRunForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals("model"):
            run = start_probe_run(probe_set, **form.cleaned_data)
            record(user, f"Probing {run.model} on {probe_set.title}")
            return redirect("probe-set", pk)
    runs = [run for run in probe_set.runs.select_related("job").order_by("pk") if run.job]
    reports = task_reports(probe_set, pooling=_pooling(request))
    context = {
        "set": probe_set,
        "form": form,
        "reports": reports,
        "results": sum(len(report.results) for report in reports),
        "skipped": [(TASKS[name].title, why) for name, why in probe_set.report.get("skipped", {}).items()],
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
    assert found.job
    action = request.POST.get("action", "")
    if action == "remove":
        remove_probe_run(found)
    elif action == "cancel":
        control.cancel(found.job)
    elif action == "resume":
        control.resume(found.job, queue="models")
    if done := {"remove": "Removed", "cancel": "Cancelled", "resume": "Resumed"}.get(action):
        record(user_of(request), f"{done} the probing of {found.model} on {found.probe_set.title}")
    return redirect("probe-set", pk)


@for_any_lead
@require_POST
def send_sample(request: HttpRequest, pk: int, task: str) -> HttpResponse:
    file, form = get_object_or_404(_find(request, pk).files.all(), name=task), SampleForm(request.POST)
    try:
        if not form.is_valid():
            raise TercetError(f"A sample can have from 2 to {MAX_SAMPLE:,} texts.")
        project = send_to_volunteers(file, lead=user_of(request), **form.cleaned_data)
    except TercetError as error:
        messages.error(request, str(error))
        return redirect("probe-set", pk)
    messages.success(
        request, f"The project has {Item.of(project).count():,} texts. Invite three people to label them."
    )
    return redirect("people", project.slug)


@for_any_lead
def download_task(request: HttpRequest, pk: int, task: str) -> HttpResponse:
    file = get_object_or_404(_find(request, pk).files.all(), name=task)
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


def _pooling(request: HttpRequest) -> str:
    return pooling if (pooling := request.GET.get("pooling", "")) in POOLING_TITLES else ""

"""One run: its progress, its results and its errors."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from adjudicate.stored_form import from_stored
from annotate import display
from annotate.activity import record
from annotate.models import Member, Role
from annotate.tasks import Task
from annotate.views.access import for_reviewers
from annotate.views.jobs import job_progress
from evaluation.models import Prediction, Run
from evaluation.prompts.assembling import RULES
from evaluation.runs.results import as_json, shown_settings
from evaluation.runs.starting import remove_run
from tercet.jobs import control


@for_reviewers
def show(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.of(member.project), pk=pk)
    assert run.job
    if request.method == "POST":
        return _act(request, member, run)
    if run.results and "json" in request.GET:
        return JsonResponse(as_json(run), json_dumps_params={"ensure_ascii": False})
    context = {"run": run, "release": run.release, "record": _record(run), **job_progress(run.job)}
    if run.results:
        context |= _results(run, run.results, request)
    return render(request, "evaluation/run.html", context)


def _act(request: HttpRequest, member: Member, run: Run) -> HttpResponse:
    assert run.job
    if member.role != Role.LEAD:
        raise PermissionDenied
    action = request.POST.get("action", "")
    if done := {"remove": "Removed", "cancel": "Cancelled", "resume": "Resumed"}.get(action):
        record(member, f"{done} the run of {run.name} on {run.release}")
    if action == "remove":
        remove_run(run)
        return redirect("leaderboard", member.project.slug, run.release.number)
    if action == "cancel":
        control.cancel(run.job)
    elif action == "resume":
        control.resume(run.job, queue="models" if run.kind == Run.Kind.MODEL else "default")
    return redirect(request.path)


def _record(run: Run) -> list[tuple[str, Any]]:
    settings = {
        name: value for name, value in shown_settings(run).items() if name not in ("definition", "label_map")
    }
    details = {name: run.details[name] for name in ("revision", "dtype", "device") if name in run.details}
    return list((settings | details | run.details.get("versions", {})).items())


def _results(run: Run, results: dict[str, Any], request: HttpRequest) -> dict[str, Any]:
    task = run.release.project.task.judged
    choices = display.choices(task)
    wrong = run.predictions.exclude(truth=None).filter(Q(label=None) | ~Q(label=F("truth")))
    places = {str(choice.label): choice.label for choice in choices}
    filters = {
        name: places[request.GET[name]] for name in ("truth", "label") if request.GET.get(name) in places
    }
    page = Paginator(wrong.filter(**filters).select_related("item").order_by("item__number"), 20).get_page(
        request.GET.get("page")
    )
    too_long = run.predictions.filter(scores__isnull=True).select_related("item").order_by("item__number")
    headings = {choice.name: choice.heading for choice in choices}
    return {
        "results": results,
        "breakdowns": [
            ("Verdict", [(name.capitalize(), figures) for name, figures in results["by_status"]]),
            (
                "Source",
                [
                    (name or "No source", f)
                    for name, f in results["by_source"]
                    if len(results["by_source"]) > 1
                ],
            ),
            ("Rule", [(RULES[name].capitalize(), figures) for name, figures in results["by_rule"]]),
        ],
        "by_label": [(headings[name], figures) for name, figures in results["by_label"]],
        "choices": choices,
        "confusion": [
            (choice, row[:-1], row[-1]) for choice, row in zip(choices, results["confusion"], strict=True)
        ],
        "unanswered": any(row[-1] for row in results["confusion"]),
        "page": page,
        "filtered": bool(filters),
        "errors": [_error(run.release.project.task, prediction) for prediction in page],
        "too_long": [(p.item.number, from_stored(p.item.entry).id) for p in too_long[:100]]
        if results["left_out"]["too_long"]
        else [],
    }


def _error(task: Task, prediction: Prediction) -> dict[str, Any]:
    entry, choices = from_stored(prediction.item.entry), display.choices(task.judged)
    return {
        "id": entry.id,
        "number": prediction.item.number,
        "lines": display.lines(task, entry.fields),
        "verdict": entry.verdict,
        "choice": choices[entry.verdict.label or 0],
        "answer": None if prediction.label is None else choices[prediction.label],
        "votes": [
            (choice, votes) for choice, votes in zip(display.choices(task), entry.tally, strict=True) if votes
        ],
    }

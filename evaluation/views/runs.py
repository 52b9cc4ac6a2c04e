"""One run: its progress, its results and its errors."""

from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from adjudicate.stored_form import from_stored
from adjudicate.verdicts import Verdict
from annotate import display
from annotate.models import Member, Role
from annotate.tasks import Task
from annotate.views.access import for_reviewers
from annotate.views.jobs import job_progress
from evaluation.models import Prediction, Run
from evaluation.prompts.assembling import RULES
from evaluation.runs.managing import cancel_run, remove_run, resume_run
from evaluation.runs.results import as_json, in_release_order, shown_settings
from evaluation.runs.stored_form import Breakdown, Results

_ERRORS_PER_PAGE = 20
_TOO_LONG_SHOWN = 100


class _Error(NamedTuple):
    """An item that was answered wrongly, or not at all."""

    id: str
    number: int
    lines: list[display.Line]
    verdict: Verdict
    choice: display.Choice  # the verdict's
    answer: display.Choice | None
    votes: list[tuple[display.Choice, int]]


@for_reviewers
def show(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.of(member.project), pk=pk)
    assert run.job
    if request.method == "POST":
        return _act(request, member, run)
    if run.results and "json" in request.GET:
        return JsonResponse(as_json(run), json_dumps_params={"ensure_ascii": False})
    context = {"run": run, "release": run.release, "record": _how_it_was_run(run), **job_progress(run.job)}
    if run.results:
        context |= _results_context(run, run.results, request)
    return render(request, "evaluation/run.html", context)


def _act(request: HttpRequest, member: Member, run: Run) -> HttpResponse:
    if member.role != Role.LEAD:
        raise PermissionDenied
    action = request.POST.get("action", "")
    if action == "remove":
        remove_run(run, by=member)
        return redirect("leaderboard", member.project.slug, run.release.number)
    if action == "cancel":
        cancel_run(run, by=member)
    elif action == "resume":
        resume_run(run, by=member)
    return redirect(request.path)


def _how_it_was_run(run: Run) -> list[tuple[str, object]]:
    settings = shown_settings(run).items()
    facts = [(name, value) for name, value in settings if name not in ("definition", "label_map")]
    facts += [(name, run.details[name]) for name in ("revision", "dtype", "device") if name in run.details]
    facts += run.details.get("versions", {}).items()
    return facts


def _results_context(run: Run, results: Results, request: HttpRequest) -> dict[str, Any]:
    task = run.release.project.task
    choices = display.choices(task.judged)
    headings = {choice.name: choice.heading for choice in choices}
    filters = _error_filters(request, choices)
    wrong = in_release_order(run).exclude(truth=None).filter(Q(label=None) | ~Q(label=F("truth")))
    page = Paginator(wrong.filter(**filters), _ERRORS_PER_PAGE).get_page(request.GET.get("page"))
    # The last count of each row is of the items with no answer.
    confusion = [
        (choice, row[:-1], row[-1]) for choice, row in zip(choices, results["confusion"], strict=True)
    ]
    return {
        "results": results,
        "breakdowns": _breakdowns(results),
        "by_label": [(headings[label_name], figures) for label_name, figures in results["by_label"]],
        "choices": choices,
        "confusion": confusion,
        "unanswered": any(row[-1] for row in results["confusion"]),
        "page": page,
        "filtered": bool(filters),
        "errors": [_error(task, prediction) for prediction in page],
        "too_long": _too_long(run) if results["left_out"]["too_long"] else [],
    }


def _error_filters(request: HttpRequest, choices: list[display.Choice]) -> dict[str, int]:
    """The cell of the confusions that was chosen. Anything that is no label is ignored."""
    labels = {str(choice.label): choice.label for choice in choices}
    return {name: labels[request.GET[name]] for name in ("truth", "label") if request.GET.get(name) in labels}


def _breakdowns(results: Results) -> list[tuple[str, Breakdown]]:
    by_status = [(status.capitalize(), figures) for status, figures in results["by_status"]]
    by_source = [(source or "No source", figures) for source, figures in results["by_source"]]
    by_rule = [(RULES[rule].capitalize(), figures) for rule, figures in results["by_rule"]]
    if len(by_source) == 1:
        by_source = []  # it would only repeat the whole
    return [("Verdict", by_status), ("Source", by_source), ("Rule", by_rule)]


def _too_long(run: Run) -> list[tuple[int, str]]:
    """The numbers and ids of the first items that the model could not take."""
    unscored = in_release_order(run).filter(scores__isnull=True)[:_TOO_LONG_SHOWN]
    return [(prediction.item.number, from_stored(prediction.item.entry).id) for prediction in unscored]


def _error(task: Task, prediction: Prediction) -> _Error:
    item = from_stored(prediction.item.entry)
    choices = display.choices(task.judged)
    tally = zip(display.choices(task), item.tally, strict=True)
    return _Error(
        id=item.id,
        number=prediction.item.number,
        lines=display.lines(task, item.fields),
        verdict=item.verdict,
        choice=choices[item.verdict.label or 0],
        answer=None if prediction.label is None else choices[prediction.label],
        votes=[(choice, votes) for choice, votes in tally if votes],
    )

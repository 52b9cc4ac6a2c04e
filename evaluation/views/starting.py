"""The forms that start a run."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from adjudicate.models import Release
from annotate.items.uploads import Upload, find_upload, save_upload
from annotate.models import Member
from annotate.reading import ReadError, ReadingOptions
from annotate.views.access import for_leads
from evaluation.forms.runs import PredictionsForm, RunForm, WhichColumnForm
from evaluation.models import Run
from evaluation.runs.predictions import ColumnInDoubt
from evaluation.runs.starting import (
    ModelSettings,
    set_going,
    start_model_run,
    start_predictions_run,
)
from tercet.base.forms import Form
from tercet.errors import TercetError


@for_leads
def new_run(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    release = get_object_or_404(Release.of(member.project), number=number)
    form = RunForm(request.POST or None, release=release)
    if form.is_valid():
        with form.showing_refusals():
            data = dict(form.cleaned_data)
            split, limit = data.pop("split"), data.pop("limit")
            return _started(start_model_run(release, ModelSettings(**data), split=split, limit=limit), member)
    return render(request, "evaluation/new_run.html", {"form": form, "release": release})


@for_leads
def upload_predictions(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    release = get_object_or_404(Release.of(member.project), number=number)
    if "upload" in request.POST:
        form: Form = WhichColumnForm(request.POST, graded=bool(member.project.task.outcomes))
    else:
        form = PredictionsForm(request.POST or None, request.FILES or None, release=release)
    if form.is_valid():
        with form.showing_refusals():
            return _score_upload(request, member, release, form)
    if isinstance(form, WhichColumnForm):
        refusals = list(form.non_field_errors()) or ["No column was chosen. Upload the file again."]
        kept = {name: request.POST.get(name, "") for name in ("name", "split", "sheet")}
        form = PredictionsForm(release=release, initial=kept)
    else:
        refusals = []
    context = {"form": form, "release": release, "refusals": refusals}
    return render(request, "evaluation/upload.html", context)


def _score_upload(request: HttpRequest, member: Member, release: Release, form: Form) -> HttpResponse:
    """Start the run, or keep the file and ask which column to score."""
    data = form.cleaned_data
    upload = _upload_of(member, data)
    named = {"label": data["column"], "score": data.get("score_column", "")}
    mapping = {role: column for role, column in named.items() if column}
    if mapping and "score_column" in data:
        mapping = named  # both were asked for, so an empty one means none
    options = ReadingOptions(mapping=mapping, sheet=data["sheet"])
    with ExitStack() as cleanup:
        cleanup.callback(upload.remove)
        try:
            run = start_predictions_run(
                release,
                upload.path,
                file_name=upload.name,
                name=data["name"],
                split=data["split"],
                options=options,
            )
        except ReadError as error:
            # This form has fields in place of options.
            lines = [error.report.line(finding._replace(option="")) for finding in error.report.errors[:50]]
            if not (isinstance(error, ColumnInDoubt) and error.candidates):
                raise TercetError("\n".join(lines)) from None
            cleanup.pop_all()
            initial = {name: data[name] for name in ("name", "split", "sheet")} | {"upload": upload.token}
            graded = bool(member.project.task.outcomes)
            question = WhichColumnForm(initial=initial, graded=graded, candidates=error.candidates)
            context = {"form": question, "release": release, "question": lines[0]}
            return render(request, "evaluation/which_column.html", context)
    return _started(run, member)


def _upload_of(member: Member, data: Mapping[str, Any]) -> Upload:
    if "file" in data:
        return save_upload(member.project, data["file"])
    if upload := find_upload(member.project, data["upload"]):
        return upload
    raise TercetError("That file has been scored already, or is no longer kept. Upload it again.")


def _started(run: Run, member: Member) -> HttpResponse:
    set_going(run, by=member)
    return redirect("leaderboard", run.release.project.slug, run.release.number)

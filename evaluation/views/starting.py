"""The forms that start a run."""

from contextlib import ExitStack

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
    run_if_short,
    start_model_run,
    start_predictions_run,
)
from tercet.base.forms import Form
from tercet.errors import TercetError

# The fields of the upload form that outlast the question about its columns.
_CARRIED_ALONG = ("name", "split", "sheet")


@for_leads
def new_run(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    release = get_object_or_404(Release.of(member.project), number=number)
    form = RunForm(request.POST or None, release=release)
    if form.is_valid():
        with form.showing_refusals():
            data = dict(form.cleaned_data)
            split = data.pop("split")
            limit = data.pop("limit")
            run = start_model_run(release, ModelSettings(**data), split=split, limit=limit, by=member)
            return _started(run)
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
        kept = {name: request.POST.get(name, "") for name in _CARRIED_ALONG}
        form = PredictionsForm(release=release, initial=kept)
    else:
        refusals = []
    context = {"form": form, "release": release, "refusals": refusals}
    return render(request, "evaluation/upload.html", context)


def _score_upload(request: HttpRequest, member: Member, release: Release, form: Form) -> HttpResponse:
    """Start the run, or keep the file and ask which column to score."""
    data = form.cleaned_data
    upload = _upload_of(member, form)
    options = ReadingOptions(mapping=_named_columns(form), sheet=data["sheet"])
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
                by=member,
            )
        except ReadError as error:
            # This form has fields in place of options.
            lines = [error.report.line(finding._replace(option="")) for finding in error.report.errors[:50]]
            if not (isinstance(error, ColumnInDoubt) and error.candidates):
                raise TercetError("\n".join(lines)) from None
            cleanup.pop_all()  # keep the file for the answer
            initial = {name: data[name] for name in _CARRIED_ALONG}
            initial["upload"] = upload.token
            graded = bool(member.project.task.outcomes)
            question = WhichColumnForm(initial=initial, graded=graded, candidates=error.candidates)
            context = {"form": question, "release": release, "question": lines[0]}
            return render(request, "evaluation/which_column.html", context)
    return _started(run)


def _upload_of(member: Member, form: Form) -> Upload:
    data = form.cleaned_data
    if "file" in data:
        return save_upload(member.project, data["file"])
    if upload := find_upload(member.project, data["upload"]):
        return upload
    raise TercetError("That file has been scored already, or is no longer kept. Upload it again.")


def _named_columns(form: Form) -> dict[str, str]:
    """The column that the user gave for each role."""
    label_column = form.cleaned_data["column"]
    score_column = form.cleaned_data.get("score_column")
    if not (label_column or score_column):
        return {}
    if score_column is None:
        return {"label": label_column}
    return {"label": label_column, "score": score_column}  # both were asked for, so an empty one means none


def _started(run: Run) -> HttpResponse:
    run_if_short(run)
    return redirect("leaderboard", run.release.project.slug, run.release.number)

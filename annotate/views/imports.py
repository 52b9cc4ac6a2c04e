"""Uploading a file, previewing it and importing it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.importing import import_file
from annotate.models import Member
from annotate.reading import ReadError
from annotate.reading.formats import ENDINGS
from annotate.uploads import find_upload, save_upload
from annotate.views.access import for_leads
from annotate.views.reading_form import ReadingForm
from tercet.errors import TercetError
from tercet.forms import Form


class _UploadForm(Form):
    file = forms.FileField(widget=forms.FileInput({"accept": ",".join([*ENDINGS, ".gz"])}))


@for_leads
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = _UploadForm(request.POST, request.FILES) if request.method == "POST" else _UploadForm()
    if form.is_valid():
        with form.showing_refusals("file"):
            return redirect("preview", project.slug, save_upload(project, form.cleaned_data["file"]).token)
    context = {"form": form, "imports": project.imports.filter(done=True).order_by("-pk")}
    return render(request, "annotate/upload.html", context)


@for_leads
def preview(request: HttpRequest, member: Member, token: str) -> HttpResponse:
    """The options are in the address, so a POST imports exactly what that address previews."""
    project = member.project
    if not (file := find_upload(project, token)):
        messages.info(request, "That upload has been imported or has expired.")
        return redirect("upload", project.slug)
    form = ReadingForm(request.GET, task=project.task)
    confirmed = request.method == "POST"
    try:
        report, repeats = import_file(
            project, file.path, name=file.name, options=form.options(), dry_run=not confirmed
        )
    except ReadError as error:
        report, repeats = error.report, None
    except TercetError as error:
        messages.error(request, str(error))
        return redirect(request.get_full_path())
    if confirmed and not report.errors and not repeats:
        file.remove()
        messages.success(request, f"Imported {report.contents}.")
        return redirect("project", project.slug)
    form.offer(report.columns)
    context = {
        "report": report,
        "repeats": repeats,
        "columns": [(column, meaning, report.examples[column]) for column, meaning in report.columns.items()],
        "to_label": report.items - report.complete,
        "form": form,
        "show_options": bool(request.GET) or any(error.option for error in report.errors),
    }
    return render(request, "annotate/preview.html", context)

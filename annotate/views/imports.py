"""Uploading a file, previewing it and importing it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate import jobs
from annotate.forms.imports import UploadForm
from annotate.forms.reading import ReadingForm
from annotate.items.uploads import find_upload, save_upload
from annotate.jobs.stored_forms import Preview
from annotate.models import Member
from annotate.views.access import for_leads
from annotate.views.jobs import follow, job_progress
from tercet.errors import TercetError
from tercet.jobs import control
from tercet.jobs.models import Job


@for_leads
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with form.showing_refusals("file"):
            file = save_upload(project, form.cleaned_data["file"])
            return redirect("preview", project.slug, file.token)
    context = {
        "form": form,
        "imports": project.imports.filter(done=True).order_by("-pk"),
        "jobs": jobs.open_jobs(project, "import", "undo-import"),
    }
    return render(request, "annotate/upload.html", context)


@for_leads
def preview(request: HttpRequest, member: Member, token: str) -> HttpResponse:
    """The options are in the address, so a POST imports exactly what that address previews."""
    project = member.project
    file = find_upload(project, token)
    if not file:
        messages.info(request, "That upload has been imported or has expired.")
        return redirect("upload", project.slug)
    form = ReadingForm(request.GET, task=project.task)
    options = form.options()
    job = jobs.start_preview(project, file, options) if file.is_long else None
    if job and job.state != Job.State.DONE:
        if request.method == "POST":
            control.cancel(job)
        return render(request, "annotate/job.html", job_progress(job))
    report: Preview = job.result["preview"] if job else jobs.preview(project, file, options)
    # A POST with an action comes from the Cancel button of the progress page.
    asked_to_import = request.method == "POST" and "action" not in request.POST
    if asked_to_import and not report["errors"] and not report["repeats"]:
        try:
            return follow(request, jobs.start_import(project, file, options, by=member), member.project.slug)
        except TercetError as error:
            messages.error(request, str(error))
    form.offer_columns(column for column, *_ in report["columns"])
    context = {
        "report": report,
        "to_label": report["item_count"] - report["complete"],
        "form": form,
        "show_options": bool(request.GET) or any(error["option"] for error in report["errors"]),
    }
    return render(request, "annotate/preview.html", context)


@for_leads
@require_POST
def undo(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    project = member.project
    batch = get_object_or_404(project.imports, pk=pk, done=True)
    try:
        return follow(request, jobs.start_undo(batch, by=member), member.project.slug)
    except TercetError as error:
        messages.error(request, str(error))
        return redirect("upload", project.slug)

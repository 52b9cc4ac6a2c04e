"""Exports, and what the lead writes for the dataset card."""

import tempfile

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from adjudicate.exports.files import write_csv
from adjudicate.exports.rows import gold_sheet
from adjudicate.exports.writing import guard_notes
from adjudicate.jobs import is_long
from annotate.activity import record
from annotate.jobs import open_jobs
from annotate.models import Member
from annotate.views.access import for_leads
from annotate.views.jobs import started
from tercet.exporting import jobs
from tercet.exporting.datasets import gather, write_for_card
from tercet.exporting.forms import CardForm, ExportForm
from tercet.jobs.models import Job


@for_leads
def choose(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    saving = "card" in request.POST
    form = ExportForm(None if saving else request.POST or None, project=project, initial=request.GET.dict())
    card = CardForm(request.POST if saving else None, initial=project.card)
    if form.is_valid():
        with form.showing_refusals():
            return started(request, jobs.start_export(project, **form.cleaned_data), member)
    if card.is_valid():
        with card.showing_refusals("licence"):
            write_for_card(project, **card.cleaned_data)
            record(member, "Saved the card's texts")
            messages.success(request, "The card's texts are saved.")
            return redirect("export", project.slug)
    return render(
        request, "exporting/export.html", {"form": form, "card": card, "jobs": open_jobs(project, "export")}
    )


@for_leads
def exported(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    job = get_object_or_404(Job, pk=pk, scope=member.project.scope, kind="export", state=Job.State.DONE)
    path = jobs.exported_file(job)
    if not path.exists():
        messages.info(request, "Exports are kept for a day. Make this one again.")
        return redirect("export", member.project.slug)
    if "download" in request.GET:
        return FileResponse(path.open("rb"), as_attachment=True, filename=job.params["name"])
    return render(request, "exporting/exported.html", {"job": job, "size": path.stat().st_size})


@for_leads
def gold_csv(request: HttpRequest, member: Member) -> HttpResponseBase:
    """The dashboard's one-click download."""
    project, exact = member.project, "exact" in request.GET
    if is_long(project):
        job = jobs.start_export(
            project, release=None, format="gold", ending=".csv", exact=exact, only_gold=False
        )
        return started(request, job, member)
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    for note in guard_notes(
        write_csv(file, gold_sheet(gather(project).snapshots(), task=project.task), exact=exact)
    ):
        messages.info(request, note)
    file.seek(0)
    name = f"{project.slug}-gold.csv"
    record(member, f"Exporting {name}")
    return FileResponse(file, as_attachment=True, filename=name, content_type="text/csv; charset=utf-8")

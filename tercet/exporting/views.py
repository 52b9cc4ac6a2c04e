"""Exports, and what the lead writes for the dataset card."""

import tempfile
from pathlib import Path

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from adjudicate.exports.writing import guard_notes
from adjudicate.jobs import is_long
from annotate.jobs import open_jobs
from annotate.models import Member
from annotate.views.access import for_leads
from annotate.views.jobs import follow
from tercet.exporting import jobs
from tercet.exporting.card import write_for_card
from tercet.exporting.forms import CardForm, ExportForm
from tercet.exporting.making import export_name, make_export
from tercet.jobs.models import Job


@for_leads
def choose(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    saving = "card" in request.POST
    exporting = bool(request.POST) and not saving
    form = ExportForm(request.POST if exporting else None, project=project, initial=request.GET.dict())
    card = CardForm(request.POST if saving else None, initial=project.card)
    if form.is_valid():
        with form.showing_refusals():
            job = jobs.start_export(project, by=member, **form.cleaned_data)
            return follow(request, job, member.project.slug)
    if card.is_valid():
        with card.showing_refusals("licence"):
            write_for_card(project, by=member, **card.cleaned_data)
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
    project = member.project
    exact = "exact" in request.GET
    if is_long(project):
        job = jobs.start_export(
            project, release=None, format="gold", ending=".csv", exact=exact, only_gold=False, by=member
        )
        return follow(request, job, member.project.slug)
    name = export_name(project, release=None, format="gold", ending=".csv")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        guarded = make_export(project, path, exact=exact, by=member).guarded
        file = path.open("rb")  # it outlives its folder, until the response closes it
    for note in guard_notes(guarded):
        messages.info(request, note)
    return FileResponse(file, as_attachment=True, filename=name, content_type="text/csv; charset=utf-8")

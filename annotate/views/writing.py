"""A writer's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotate import display
from annotate.forms.hypotheses import WritingForm
from annotate.forms.premises import PremiseFileForm, PremiseForm
from annotate.items.uploads import uploaded
from annotate.models import Member, Premise, Role
from annotate.training import admission
from annotate.training.manual import current_manual
from annotate.views.access import for_writers
from annotate.writing import advice, pairs, premises
from annotate.writing.pictures import reencoded


def _writers_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    @for_writers
    @wraps(view)
    def guarded(request: HttpRequest, member: Member, **arguments: Any) -> HttpResponse:
        if not premises.can_be_written(member.project.task):
            raise Http404
        if member.set_aside or admission.barrier(member) == "consent":
            return redirect("label", member.project.slug)
        if member.qualified is False and member.project.pass_mark:
            return redirect("qualification", member.project.slug)
        unread = member.role == Role.WRITER and member.manual_read != current_manual(member.project).number
        if unread and request.method == "GET":  # what was typed meanwhile is still taken
            return redirect("manual", member.project.slug)
        return view(request, member, **arguments)

    return guarded


@_writers_page
def desk(request: HttpRequest, member: Member) -> HttpResponse:
    project, importing = member.project, "upload" in request.POST
    task, latest = premises.premise_task(project.task), premises.own_premises(member).last()
    adding = (None, None) if importing else (request.POST or None, request.FILES or None)
    form = PremiseForm(*adding, task=task, initial={"source": latest and latest.source})
    form.order_fields([name for name in form.fields if name.startswith("field_")])
    file = (
        PremiseFileForm(request.POST, request.FILES, prefix="file")
        if importing
        else PremiseFileForm(prefix="file")
    )
    if form.is_valid():
        with form.showing_refusals():
            picture = reencoded(form.cleaned_data["picture"]) if form.cleaned_data["picture"] else None
            premise = premises.add_premise(
                member, source=form.cleaned_data["source"], texts=form.texts(), picture=picture
            )
            return redirect("write-pairs", project.slug, premise.pk)
    if file.is_valid():
        with file.showing_refusals(), uploaded(project, file.cleaned_data["file"]) as upload:
            added = premises.import_premises(
                member, upload.path, name=upload.name, source=file.cleaned_data["source"]
            )
            messages.success(request, _("Added: %(number)s.") % {"number": added})
            return redirect(request.path)
    own = premises.own_premises(member).annotate(sent=Count("written")).order_by("sent", "-pk")
    page = Paginator(own, 20).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "file": file,
        "columns": ", ".join(field.name for field in task.fields),
        "takes_lines": premises.takes_lines(task),
        "sources": premises.known_sources(member),
        "page": page,
        "rows": [(premise, display.lines(task, premise.texts)) for premise in page],
    }
    return render(request, "annotate/desk.html", context | _balance(member))


@_writers_page
def write_pairs(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    premise = get_object_or_404(member.premises, pk=pk)
    form, action = WritingForm(request.POST or None, premise=premise), request.POST.get("action")
    cautions: list[tuple[int, str]] = []
    if form.is_bound:
        valid = form.is_valid()
        pairs.save_drafts(premise, **form.typed())
        if action == "autosave":
            return HttpResponse(status=204)
        with form.showing_refusals():
            if action == "remove":
                premises.remove_premise(premise)
                return redirect("write", member.project.slug)
            if valid and action == "send":
                cautions = list(advice.warnings(premise, texts=form.texts(), hypotheses=form.hypotheses()))
            if valid and not cautions:
                sent = pairs.send_pairs(premise, texts=form.texts(), hypotheses=form.hypotheses())
                messages.success(request, _("Pairs sent for labelling: %(number)s.") % {"number": sent})
                following = premises.own_premises(member).filter(written=None, pk__gt=premise.pk).first()
                return (
                    redirect("write-pairs", member.project.slug, following.pk)
                    if following
                    else redirect("write", member.project.slug)
                )
    for place, row in enumerate(form.rows):
        row["warnings"] = [text for label, text in cautions if label == place]
    context = {
        "form": form,
        "premise": premise,
        "cautions": cautions,
        "last": display.heading(member.project.task.fields[-1]),
    }
    return render(request, "annotate/write_pairs.html", context | _balance(member))


@for_writers
def picture(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    visible = (
        Premise.objects.filter(writer__project=member.project)
        if member.role == Role.LEAD
        else member.premises.all()
    )
    return HttpResponse(
        bytes(get_object_or_404(visible.exclude(picture=None), pk=pk).picture or b""), "image/jpeg"
    )


def _balance(member: Member) -> dict[str, Any]:
    found, choices = advice.balance(member), display.choices(member.project.task)
    return {"balance": found, "choices": choices, "short": [choices[label] for label in found.short_labels]}

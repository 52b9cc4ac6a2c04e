"""A writer's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypedDict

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
from annotate.writing import advice, pairs, premise_files, premises
from annotate.writing.pictures import reencoded


class _BalanceContext(TypedDict):
    balance: advice.Balance
    choices: list[display.Choice]
    short: list[display.Choice]  # the labels that have fewer pairs than another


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
    project = member.project
    task = premises.premise_task(project.task)
    latest = premises.own_premises(member).last()
    initial = {"source": latest.source if latest else None}
    if "upload" in request.POST:
        form = PremiseForm(task=task, initial=initial)
        file = PremiseFileForm(request.POST, request.FILES, prefix="file")
    else:
        form = PremiseForm(request.POST or None, request.FILES or None, task=task, initial=initial)
        file = PremiseFileForm(prefix="file")
    form.order_fields([name for name in form.fields if name.startswith("field_")])
    if form.is_valid():
        with form.showing_refusals():
            picture = reencoded(form.cleaned_data["picture"]) if form.cleaned_data["picture"] else None
            premise = premises.add_premise(
                member, source=form.cleaned_data["source"], texts=form.texts(), picture=picture
            )
            return redirect("write-pairs", project.slug, premise.pk)
    if file.is_valid():
        with file.showing_refusals(), uploaded(project, file.cleaned_data["file"]) as upload:
            added = premise_files.import_premises(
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
        "takes_lines": premise_files.takes_lines(task),
        "sources": premises.known_sources(member),
        "page": page,
        "rows": [(premise, display.lines(task, premise.texts)) for premise in page],
        **_balance(member),
    }
    return render(request, "annotate/desk.html", context)


@_writers_page
def write_pairs(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    premise = get_object_or_404(member.premises, pk=pk)
    form = WritingForm(request.POST or None, premise=premise)
    action = request.POST.get("action")
    cautions: list[tuple[int, str]] = []
    if form.is_bound:
        valid = form.is_valid()
        draft = form.typed()
        pairs.save_drafts(premise, texts=draft.texts, hypotheses=draft.hypotheses)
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
                return _go_on(member, after=premise)
    for label, warning in cautions:
        form.rows[label].warnings.append(warning)
    context = {
        "form": form,
        "premise": premise,
        "cautions": cautions,
        "last": display.heading(member.project.task.fields[-1]),
        **_balance(member),
    }
    return render(request, "annotate/write_pairs.html", context)


@for_writers
def picture(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    if member.role == Role.LEAD:
        visible = Premise.objects.filter(writer__project=member.project)
    else:
        visible = member.premises.all()
    premise = get_object_or_404(visible.exclude(picture=None), pk=pk)
    return HttpResponse(bytes(premise.picture or b""), "image/jpeg")


def _go_on(member: Member, *, after: Premise) -> HttpResponse:
    """To the writer's next premise that has no pairs, or else to their desk."""
    following = premises.own_premises(member).filter(written=None, pk__gt=after.pk).first()
    if following:
        return redirect("write-pairs", member.project.slug, following.pk)
    return redirect("write", member.project.slug)


def _balance(member: Member) -> _BalanceContext:
    balance = advice.balance(member)
    choices = display.choices(member.project.task)
    short = [choices[label] for label in balance.short_labels]
    return _BalanceContext(balance=balance, choices=choices, short=short)

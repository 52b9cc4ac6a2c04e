"""The review queue, and the actions that it shares with an item's page."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from adjudicate import review
from adjudicate.views.items import describe_fully
from annotate import display
from annotate.activity import record
from annotate.models import Item, Member, Role
from annotate.tasks import Task
from annotate.views.access import for_reviewers
from annotate.views.pair_form import PairForm
from tercet.errors import TercetError
from tercet.forms import Form
from tercet.text import counted, number_in


class _ActionForm(Form):
    action = forms.CharField()
    label = forms.CharField(required=False)
    reason = forms.CharField(required=False, max_length=2000)

    def place(self, task: Task) -> int:
        if (place := task.find_label(self.cleaned_data["label"])) is None:
            raise TercetError("Choose a label first.")
        return place


class _CorrectionForm(PairForm):
    reason = forms.CharField(required=False, max_length=2000)


@for_reviewers
def queue(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST" and member.role == Role.LEAD:
        automatic = request.POST.get("automatic") == "on"
        asked = review.set_automatic(project, automatic=automatic)
        record(member, f"Turned automatic extra votes {'on' if automatic else 'off'}")
        told = f"Undecided items now ask for more votes by themselves; {counted(asked, 'item')} just did."
        messages.success(request, told if automatic else "Undecided items now wait for a reviewer.")
        return redirect(request.get_full_path())
    kind = request.GET.get("kind", "") if request.GET.get("kind") in review.KINDS else ""
    items = review.review_queue(project, kind).order_by("number")
    item = items.filter(number__gte=number_in(request.GET.get("from"))).first() or items.first()
    context = {
        "kind": kind,
        "kinds": [(name, review.review_queue(project, name).count()) for name in ("", *review.KINDS)],
        "last": number_in(request.GET.get("last")),
        "names": "names" in request.GET,
    }
    if item:
        numbers = items.values_list("number", flat=True)
        context |= describe_fully(project, item) | {
            "previous": numbers.filter(number__lt=item.number).last(),
            "following": numbers.filter(number__gt=item.number).first(),
            "queue": True,
        }
    return render(request, "adjudicate/review.html", context)


@for_reviewers
@require_POST
def act(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    item = get_object_or_404(Item.ever_in(member.project), number=number)
    form = _ActionForm(request.POST)
    try:
        if not form.is_valid():
            raise TercetError("A reason may have 2,000 characters at most.")
        told = f"Item {item.key}: {_perform(form, item, member)}"
        record(member, told)
        messages.success(request, told)
    except TercetError as error:
        messages.error(request, str(error))
        typed = {name: request.POST.get(name, "")[:2000].replace("\0", "") for name in ("label", "reason")}
        return _back(request, member, item, **typed)
    return _back(request, member, item, last=str(item.number))


@for_reviewers
def correct(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    task, item = member.project.task, get_object_or_404(Item.of(member.project), number=number)
    written = display.as_written(task, item.fields)
    form = _CorrectionForm(request.POST or None, task=task, initial=PairForm.initial_for(written))
    form.order_fields([name for name in form.fields if name != "reason"])
    if form.is_valid():
        with form.showing_refusals():
            # A text that was not touched keeps its own line breaks, which a browser rewrites.
            texts = {
                n: written[n] if t == written[n].replace("\r\n", "\n") else t for n, t in form.texts().items()
            }
            fields = display.from_written(task, texts)
            new = review.correct(item, fields=fields, reason=form.cleaned_data["reason"], by=member)
            record(member, f"Item {item.key}: replaced by item {new.key}.")
            messages.success(
                request, f"Item {new.key} replaces item {item.key}, and is queued for labelling."
            )
            return _back(request, member, new)
    return render(request, "adjudicate/correct.html", {"form": form, "item": item})


def _perform(form: _ActionForm, item: Item, member: Member) -> str:
    task, reason = member.project.task, form.cleaned_data["reason"]
    match form.cleaned_data["action"]:
        case "rule":
            review.rule(item, label=form.place(task.judged), reason=reason, by=member)
            return "ruled."
        case "accept":
            review.accept(item, reason=reason, by=member)
            return "left as it is."
        case "more":
            review.ask_for_more(item, reason=reason, by=member)
            return f"queued for {review.EXTRA_VOTES} more blind votes."
        case "exclude":
            review.exclude(item, reason=reason, by=member)
            return "excluded."
        case "include":
            review.include(item, by=member)
            return "brought back."
        case "example":
            label = (
                _commonest_grade(item, task, form.place(task.judged)) if task.outcomes else form.place(task)
            )
            review.make_example(item, label=label, reason=reason, by=member)
            return "added to the manual."
    raise TercetError("That is not something that a reviewer can do.")


def _commonest_grade(item: Item, task: Task, outcome: int) -> int:
    """An example shows a grade, where a reviewer picks an outcome."""
    return max(
        (place for place, side in enumerate(task.sides) if side == outcome), key=lambda p: item.counts[p]
    )


def _back(request: HttpRequest, member: Member, item: Item, **more: str) -> HttpResponse:
    """To the queue, at the place where the reviewer was, or else to the item."""
    query = QueryDict(mutable=True)
    query.update({name: request.GET[name] for name in ("kind", "names", "from") if name in request.GET})
    page = (
        reverse("review", args=[member.project.slug])
        if "from" in query
        else reverse("item", args=[member.project.slug, item.number])
    )
    query.update(more)
    return redirect(f"{page}?{query.urlencode()}" if query else page)

"""The review queue, and the actions that it shares with an item's page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from adjudicate.forms.review import ActionForm, CorrectionForm
from adjudicate.items import review
from adjudicate.items.live import item_verdict
from adjudicate.items.seen import seen_now
from adjudicate.views.items import describe_fully
from annotate import display
from annotate.forms.pairs import PairForm
from annotate.items.conditions import Action, refusal
from annotate.models import Item, Member, Role
from annotate.tasks import Task
from annotate.views.access import for_reviewers
from tercet.base.text import counted, number_in
from tercet.errors import TercetError


@for_reviewers
def queue(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST" and member.role == Role.LEAD:
        return _set_automatic(request, member)
    kind = _kind(request)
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


def _set_automatic(request: HttpRequest, member: Member) -> HttpResponse:
    automatic = request.POST.get("automatic") == "on"
    asked = review.set_automatic(member.project, automatic=automatic, by=member)
    if automatic:
        told = f"Undecided items now ask for more votes by themselves; {counted(asked, 'item')} just did."
    else:
        told = "Undecided items now wait for a reviewer."
    messages.success(request, told)
    return redirect(request.get_full_path())


@for_reviewers
@require_POST
def act(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    item = get_object_or_404(Item.ever_in(member.project), number=number)
    form = ActionForm(request.POST)
    try:
        if not form.is_valid():
            raise TercetError("A reason may have 2,000 characters at most.")
        told = _perform(form, item, member)
        messages.success(request, told)
    except TercetError as error:
        messages.error(request, str(error))
        typed = {name: request.POST.get(name, "")[:2000].replace("\0", "") for name in ("label", "reason")}
        # A refused item may have left the queue, which would then show another under what was typed.
        waits = review.review_queue(member.project, _kind(request)).filter(pk=item.pk).exists()
        return _back(request, member, item, to_item=not waits, **typed)
    return _back(request, member, item, last=str(item.number))


@for_reviewers
def correct(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    task = member.project.task
    item = get_object_or_404(Item.ever_in(member.project), number=number)
    seen = seen_now(item)
    item.refresh_from_db()
    written = display.as_written(task, item.fields)
    form = CorrectionForm(
        request.POST or None, task=task, initial=PairForm.initial_for(written) | {"seen": seen}
    )
    form.order_fields([name for name in form.fields if name != "reason"])
    if form.is_valid():
        with form.showing_refusals():
            texts = {name: _unless_untouched(typed, written[name]) for name, typed in form.texts().items()}
            new = review.correct(
                item,
                fields=display.from_written(task, texts),
                reason=form.cleaned_data["reason"],
                by=member,
                seen=form.cleaned_data["seen"],
            )
            messages.success(request, f"Item {new.key} replaces item {item.key}. {_fate(new)}")
            return _back(request, member, new)
        form.data = {**request.POST.dict(), "seen": seen}  # the refusal has told them what changed
    context = {
        "form": form,
        "item": item,
        "refusal": "" if form.is_bound else refusal(item, Action.CORRECT),
        "final_label": item_verdict(item, task).label_name(task) if item.given else "",
    }
    return render(request, "adjudicate/correct.html", context)


def _unless_untouched(typed: str, original: str) -> str:
    """A text that was not touched keeps its own line breaks, which a browser rewrites."""
    return original if typed == original.replace("\r\n", "\n") else typed


def _fate(new: Item) -> str:
    if not new.given and new.counted < new.wanted:
        return "It is queued for labelling."
    if new.lapsed_ruling is not None:
        return "The ruling on the old text has lapsed, so the label is the earlier one until you rule again."
    return "It keeps its label."


def _kind(request: HttpRequest) -> str:
    kind = request.GET.get("kind", "")
    return kind if kind in review.KINDS else ""


def _perform(form: ActionForm, item: Item, member: Member) -> str:
    """Returns what was done, as a sentence."""
    task = member.project.task
    reason = form.cleaned_data["reason"]
    seen = form.cleaned_data["seen"]
    match form.cleaned_data["action"]:
        case "rule":
            label = form.chosen_label(task.judged)
            return review.rule(item, label=label, reason=reason, by=member, seen=seen)
        case "accept":
            return review.accept(item, reason=reason, by=member, seen=seen)
        case "more":
            return review.ask_for_more(item, reason=reason, by=member, seen=seen)
        case "exclude":
            return review.exclude(item, reason=reason, by=member, seen=seen)
        case "include":
            return review.include(item, by=member, seen=seen)
        case "example":
            if task.outcomes:
                label = _commonest_grade(item, task, form.chosen_label(task.judged))
            else:
                label = form.chosen_label(task)
            return review.make_example(item, label=label, reason=reason, by=member, seen=seen)
    raise TercetError("That is not something that a reviewer can do.")


def _commonest_grade(item: Item, task: Task, outcome: int) -> int:
    """An example shows a grade, where a reviewer picks an outcome."""
    grades = [label for label, side in enumerate(task.sides) if side == outcome]
    return max(grades, key=lambda label: item.counts[label])


def _back(
    request: HttpRequest, member: Member, item: Item, *, to_item: bool = False, **more: str
) -> HttpResponse:
    """To the queue, where the reviewer was, or else to the item."""
    query = QueryDict(mutable=True)
    if not to_item:
        query.update({name: request.GET[name] for name in ("kind", "names", "from") if name in request.GET})
    if "from" in query:
        page = reverse("review", args=[member.project.slug])
    else:
        page = reverse("item", args=[member.project.slug, item.number])
    query.update(more)
    return redirect(f"{page}?{query.urlencode()}" if query else page)

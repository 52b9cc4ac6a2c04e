"""Browsing items with their votes."""

from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from adjudicate.forms.items import FilterForm
from adjudicate.items.homes import fixed_split
from adjudicate.items.live import item_verdict
from adjudicate.items.seen import seen_now
from adjudicate.verdicts import Verdict
from annotate import display
from annotate.items.conditions import Action, refusal
from annotate.models import Item, Member, Project, Role, Vote, Written
from annotate.views.access import for_reviewers

_PAGE_SIZE = 30
_VOTES = Prefetch("votes", Vote.objects.select_related("voter").order_by("pk"))


class _Row(NamedTuple):
    """An item as the list and its own page show it."""

    item: Item
    lines: list[display.Line]
    verdict: Verdict
    choice: display.Choice | None  # the verdict's label
    ruling: display.Choice | None
    lapsed_ruling: display.Choice | None
    votes: list[tuple[Vote, display.Choice]]


@for_reviewers
def browse(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = FilterForm(request.GET, project=project)
    items = form.narrow(project).prefetch_related(_VOTES).defer("extras", "search")
    page = Paginator(items, _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "rows": [_describe(project, item) for item in page]}
    return render(request, "adjudicate/items.html", context)


@for_reviewers
def show(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    item = get_object_or_404(Item.ever_in(member.project), number=number)
    context = describe_fully(member.project, item) | {"names": True, "extras": item.extras.items()}
    if member.role == Role.LEAD:
        pictured = Written.objects.filter(item=item, premise__picture__isnull=False)
        context["pictured"] = pictured.values_list("premise", flat=True).first()
    return render(request, "adjudicate/item.html", context)


def describe_fully(project: Project, item: Item) -> dict[str, Any]:
    """The context of _votes.html, _history.html and _actions.html."""
    # Taken before the item is read again, so that it never stands for more than the page shows.
    seen = seen_now(item)
    item.refresh_from_db()
    prefetch_related_objects([item], _VOTES, "votes__changes")
    row = _describe(project, item)
    outcomes = display.choices(project.task.judged)
    votes = []
    for vote, choice in row.votes:
        earlier = [project.task.labels[change.label].heading for change in vote.changes.all()]
        votes.append((vote, choice, earlier))
    events = item.events.select_related("by").order_by("pk")
    return {
        "row": row,
        "item": item,
        "seen": seen,
        "split": fixed_split(item),
        "stays_out": refusal(item, Action.BRING_BACK),
        "replacement": Item.objects.filter(project=project, number=item.replaced_by or 0).first(),
        "outcomes": outcomes,
        "votes": votes,
        "events": [(event, _choice(outcomes, event.label)) for event in events],
    }


def _describe(project: Project, item: Item) -> _Row:
    task = project.task
    choices = display.choices(task)
    outcomes = display.choices(task.judged)
    verdict = item_verdict(item, task)
    return _Row(
        item=item,
        lines=display.lines(task, item.fields),
        verdict=verdict,
        choice=_choice(outcomes, verdict.label),
        ruling=_choice(outcomes, item.ruling),
        lapsed_ruling=_choice(outcomes, item.lapsed_ruling),
        votes=[(vote, choices[vote.label]) for vote in item.votes.all()],
    )


def _choice(choices: list[display.Choice], label: int | None) -> display.Choice | None:
    return None if label is None else choices[label]

"""Browsing items with their votes."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render

from adjudicate.live import item_verdict, with_verdict
from adjudicate.verdicts import Status
from annotate import display
from annotate.models import Item, Member, Project, Vote
from annotate.views.access import for_reviewers
from tercet.forms import Form
from tercet.text import fold

_PAGE_SIZE = 30


class _FilterForm(Form):
    q = forms.CharField(label="Text or id", required=False, max_length=300, widget=forms.SearchInput)
    status = forms.ChoiceField(
        choices=[("", "Any"), *((s.value, s.value.capitalize()) for s in Status)], required=False
    )
    label = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    source = forms.CharField(required=False)

    def __init__(self, data: QueryDict, *, project: Project) -> None:
        super().__init__(data)
        sources = (
            Item.of(project).exclude(source="").values_list("source", flat=True).order_by("source").distinct()
        )
        self.fields["source"].widget = forms.Select(choices=[("", "Any"), *((s, s) for s in sources[:300])])
        self.offer("label", [("", "Any"), *enumerate(label.heading for label in project.task.labels)])

    def narrow(self, items: QuerySet[Item]) -> QuerySet[Item]:
        if not self.is_valid():
            return items.none()
        data = self.cleaned_data
        if data["status"] or data["label"] is not None:
            items = with_verdict(items, status=data["status"], label=data["label"])
        if data["source"]:
            items = items.filter(source=data["source"])
        for word in fold(data["q"]).split():
            items = items.filter(search__contains=word)
        return items


@for_reviewers
def browse(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = _FilterForm(request.GET, project=project)
    items = _with_votes(form.narrow(Item.of(project))).order_by("number").defer("extras", "search")
    page = Paginator(items, _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "rows": [_describe(project, item) for item in page]}
    return render(request, "adjudicate/items.html", context)


@for_reviewers
def show(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    item = get_object_or_404(_with_votes(Item.of(member.project)), number=number)
    names = [label.heading for label in member.project.task.labels]
    row = _describe(member.project, item)
    history = [
        (vote, choice, [names[change.label] for change in vote.changes.order_by("pk")])
        for vote, choice in row["votes"]
    ]
    return render(
        request,
        "adjudicate/item.html",
        {"row": row, "item": item, "history": history, "extras": item.extras.items()},
    )


def _with_votes(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.prefetch_related(Prefetch("votes", Vote.objects.select_related("voter").order_by("pk")))


def _describe(project: Project, item: Item) -> dict[str, Any]:
    choices, verdict = display.choices(project.task), item_verdict(item)
    return {
        "item": item,
        "lines": display.lines(project.task, item.fields),
        "verdict": verdict,
        "choice": None if verdict.label is None else choices[verdict.label],
        "votes": [(vote, choices[vote.label]) for vote in item.votes.all()],
    }

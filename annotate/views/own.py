"""A member's own votes, and leaving."""

import csv
from typing import NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotate import display
from annotate.items.conditions import refusal_to_change
from annotate.labelling.queue import items_left
from annotate.labelling.voting import cast_vote
from annotate.models import Member
from annotate.people.leaving import leave
from annotate.views.access import for_members
from tercet.base.http import attachment
from tercet.base.text import as_spreadsheet_text
from tercet.errors import TercetError


class _Row(NamedTuple):
    lines: list[display.Line]
    choice: display.Choice
    token: str | None  # of the assignment through which the vote is changed
    refusal: str  # why it cannot be changed


@for_members
def votes(request: HttpRequest, member: Member) -> HttpResponse:
    task = member.project.task
    if request.method == "POST":
        token = request.POST.get("id", "").replace("\0", "")
        assignment = get_object_or_404(member.assignments, token=token)
        try:
            cast_vote(assignment, label=request.POST.get("label", ""))
            messages.success(request, _("Your vote is changed."))
        except TercetError as error:
            messages.error(request, str(error))
        return redirect(request.get_full_path())
    own = member.votes.filter(by_author=False).select_related("item").order_by("-pk")
    page = Paginator(own, 20).get_page(request.GET.get("page"))
    assignments = member.assignments.filter(item__in=[vote.item_id for vote in page])
    tokens = dict(assignments.values_list("item", "token"))
    choices = display.choices(task)
    rows = [
        _Row(
            lines=display.lines(task, vote.item.fields),
            choice=choices[vote.label],
            token=tokens.get(vote.item_id),
            refusal=refusal_to_change(vote, vote.item),
        )
        for vote in page
    ]
    left = items_left(member, at_most=20_000) if member.may_vote else None
    return render(
        request, "annotate/own.html", {"page": page, "rows": rows, "choices": choices, "left": left}
    )


@for_members
def download(request: HttpRequest, member: Member) -> HttpResponse:
    task = member.project.task
    response = attachment("\ufeff", f"{member.project.slug}-my-votes.csv", "text/csv")
    writer = csv.writer(response)
    writer.writerow([*(field.name for field in task.fields), "label", "written_by_me", "time", "seconds"])
    for vote in member.votes.select_related("item").order_by("pk").iterator(2000):
        texts = [*display.as_written(task, vote.item.fields).values(), task.label_names[vote.label]]
        writer.writerow([*map(as_spreadsheet_text, texts), vote.by_author, vote.cast, vote.seconds])
    return response


@for_members
def leave_project(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        try:
            leave(member)
            messages.success(request, _("You have left, and your name is gone. Thank you for your help."))
        except TercetError as error:
            messages.error(request, str(error))
        return redirect("home")
    return render(request, "annotate/leave.html")

"""The labelling page. Its script does the rest through the API."""

from typing import NotRequired, TypedDict

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext

from annotate import display
from annotate.labelling.queue import items_left
from annotate.models import Item, Member, Project
from annotate.training.admission import barrier
from annotate.training.manual import current_manual
from annotate.views.access import for_members

_TRIAL_ITEMS = 20


class _TrialItem(display.ItemJson):
    id: str


class _Config(TypedDict):
    """What label.js is told."""

    member: str
    csrf: str
    next: str
    vote: str  # this address and the next two have ID in place of an assignment's id
    skip: str
    flag: str
    manual: str
    done: int
    left: int | None
    trial: NotRequired[list[_TrialItem]]  # for a lead or reviewer, whose answers are not kept


@for_members
def label(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if member.set_aside and not member.sees_votes:
        text = gettext("Ask your project's lead about it.")
        return render(
            request, "tercet/notice.html", {"heading": gettext("Your labelling is paused"), "text": text}
        )
    ahead: str = barrier(member)
    if ahead != "consent" and member.may_vote and member.manual_read != current_manual(project).number:
        ahead = "manual"
    if ahead:
        return redirect(ahead, project.slug)
    if not (member.may_vote or member.sees_votes):
        return redirect("qualification", project.slug)
    context = {"config": _config(request, member), "choices": display.choices(project.task)}
    return render(request, "annotate/label.html", context)


def _config(request: HttpRequest, member: Member) -> _Config:
    project = member.project
    config = _Config(
        member=member.tag,
        csrf=get_token(request),
        next=reverse("api-next", args=[project.slug]),
        vote=reverse("api-vote", args=["ID"]),
        skip=reverse("api-skip", args=["ID"]),
        flag=reverse("api-flag", args=["ID"]),
        manual=reverse("manual", args=[project.slug]) + "?part",
        done=0,
        left=None,
    )
    if member.may_vote:
        config["done"] = member.votes.filter(by_author=False).count()
        config["left"] = items_left(member, at_most=20_000)
    else:
        config["trial"] = _trial_items(project)
        config["left"] = len(config["trial"])
    return config


def _trial_items(project: Project) -> list[_TrialItem]:
    first = Item.of(project).order_by("number").values_list("fields", flat=True)[:_TRIAL_ITEMS]
    return [
        {"id": str(index), **display.for_annotator(project.task, fields)}
        for index, fields in enumerate(first)
    ]

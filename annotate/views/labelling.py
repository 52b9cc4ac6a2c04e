"""The labelling page. Its script does the rest through the API."""

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext

from annotate import display
from annotate.labelling.queue import items_left
from annotate.models import Item, Member
from annotate.training.admission import barrier
from annotate.training.manual import current_manual
from annotate.views.access import for_members

_TRIAL_ITEMS = 20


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
    config: dict[str, object] = {
        "member": member.tag,
        "csrf": get_token(request),
        "next": reverse("api-next", args=[project.slug]),
        "vote": reverse("api-vote", args=["ID"]),
        "skip": reverse("api-skip", args=["ID"]),
        "flag": reverse("api-flag", args=["ID"]),
        "manual": reverse("manual", args=[project.slug]) + "?part",
    }
    if member.may_vote:
        config |= {
            "done": member.votes.filter(by_author=False).count(),
            "left": items_left(member, at_most=20_000),
        }
    else:
        texts = Item.of(project).order_by("number").values_list("fields", flat=True)[:_TRIAL_ITEMS]
        trial = [
            {"id": str(number), **display.for_annotator(project.task, fields)}
            for number, fields in enumerate(texts)
        ]
        config |= {"done": 0, "left": len(trial), "trial": trial}
    return render(
        request, "annotate/label.html", {"config": config, "choices": display.choices(project.task)}
    )

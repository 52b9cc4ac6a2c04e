"""The audit's page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from adjudicate.dashboard.findings import find
from adjudicate.jobs import start_audit
from annotate.models import Member, Role
from annotate.views.access import for_reviewers
from annotate.views.jobs import follow
from tercet.errors import TercetError


@for_reviewers
def audit(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST" and member.role == Role.LEAD:
        try:
            return follow(request, start_audit(project, by=member), member.project.slug)
        except TercetError as error:
            messages.error(request, str(error))
    finding = find(project, "audit")
    context = {
        "finding": finding,
        "audit": finding.data if finding else None,
        "text": project.task.fields[-1].heading.lower(),
    }
    return render(request, "adjudicate/audit.html", context)

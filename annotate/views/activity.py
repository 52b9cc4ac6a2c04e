"""The activity log of a project, and of the whole site."""

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.activity import newest_first
from annotate.models import Activity, Member
from annotate.views.access import for_leads, user_of


@for_leads
def of_project(request: HttpRequest, member: Member) -> HttpResponse:
    return _page(request, newest_first().filter(project=member.project))


def of_site(request: HttpRequest) -> HttpResponse:
    if not user_of(request).is_admin:
        raise PermissionDenied
    return _page(request, newest_first())


def _page(request: HttpRequest, entries: QuerySet[Activity]) -> HttpResponse:
    page = Paginator(entries, 100).get_page(request.GET.get("page"))
    return render(request, "annotate/activity.html", {"page": page})

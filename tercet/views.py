"""Pages that belong to no app."""

import logging
import sys

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt

from tercet.base import disk


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    if disk.is_full():
        return JsonResponse({"status": "the disk is full"}, status=503)
    if not disk.is_writable():
        return JsonResponse({"status": "the data folder cannot be written"}, status=503)
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    return JsonResponse({"status": "ok"})


@csrf_exempt
@login_not_required
def no_such_route(request: HttpRequest) -> HttpResponse:
    """A redirect to the address with its slash would turn a POST into a GET."""
    advice = "Every route ends in a slash. They are listed at /api/v1/docs/."
    return JsonResponse({"detail": f"There is no such route. {advice}"}, status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    return _disk_full(request) if disk.caused(sys.exception()) else defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django blames the request when it cannot save its session."""
    return _disk_full(request) if disk.caused(exception) else defaults.bad_request(request, exception)


def _disk_full(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(disk.api_answer(), status=503, headers={"Retry-After": "30"})
    context = {
        "heading": _("The server's disk is full"),
        "text": _(
            "This could not be saved. Saved votes are safe. Tell your project's lead, "
            "and go back and try again once there is room."
        ),
    }
    try:
        return render(request, "tercet/notice.html", context, status=503)
    except DatabaseError:  # it does not even open, so the page cannot say who is logged in
        return HttpResponse(render_to_string("tercet/notice.html", context), status=503)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith("Origin checking failed"):
        logging.getLogger(__name__).warning(
            "%s Behind a proxy, set TERCET_PUBLIC_URL to that address.", reason
        )
    context = {
        "heading": _("That form had gone stale"),
        "text": _("Nothing was changed. Go back, reload the page and try again. Tercet needs cookies."),
    }
    return render(request, "tercet/notice.html", context, status=403)

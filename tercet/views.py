"""Pages that belong to no app."""

import logging

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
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


def attachment(content: str | bytes, name: str, content_type: str) -> HttpResponse:
    disposition = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, f"{content_type}; charset=utf-8", headers=disposition)

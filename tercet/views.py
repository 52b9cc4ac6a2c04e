"""Pages that belong to no app."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    return JsonResponse({"status": "ok"})


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    context = {
        "heading": _("That form had gone stale"),
        "text": _("Nothing was changed. Go back, reload the page and try again. Tercet needs cookies."),
    }
    return render(request, "tercet/notice.html", context, status=403)

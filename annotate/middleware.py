"""Refusing a request by its stated size, before any of it is read."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotate.models import ApiToken, Role, User
from annotate.people.accounts import digest, is_lead
from annotate.reading.limits import MAX_BYTES
from tercet.base.http import Handler

LARGEST_REQUEST = MAX_BYTES + 90_000  # a file, and the form around it
_LARGEST_FROM_MEMBER = 25_000_000  # a writer's picture or premises


def limit_size(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        stated = request.META.get("CONTENT_LENGTH") or ""
        if not stated and "Transfer-Encoding" in request.headers:  # Django would take its body to be empty
            return JsonResponse({"detail": "Send the request with a Content-Length."}, status=411)
        size = int(stated[:20]) if stated.isdecimal() else 0
        if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:  # which spares most requests the queries of `_limit`
            return get_response(request)
        limit = _limit(request)
        if size <= limit:
            return get_response(request)
        megabytes = limit // 100_000 / 10  # rounded down to a tenth
        text = _("The limit is %(size)s MB. Nothing was changed.") % {"size": f"{megabytes:g}"}
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": text}, status=413)
        context = {"heading": _("That is too large to send"), "text": text}
        return render(request, "tercet/notice.html", context, status=413)

    return middleware


def _limit(request: HttpRequest) -> int:
    if request.content_type == "multipart/form-data":
        token = digest(request.headers.get("Authorization", "").rpartition(" ")[2])
        if ApiToken.objects.filter(digest=token, member__role=Role.LEAD, member__active=True).exists():
            return LARGEST_REQUEST
        if isinstance(request.user, User):
            return LARGEST_REQUEST if is_lead(request.user) else _LARGEST_FROM_MEMBER
    return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)

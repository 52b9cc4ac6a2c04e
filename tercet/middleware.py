"""Headers that every page and API answer carries."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"

_Handler = Callable[[HttpRequest], HttpResponseBase]


def protect_pages(get_response: _Handler) -> _Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        # PostgreSQL cannot even look for a NUL, and no address of ours holds one.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponseBadRequest("This address holds a NUL character.", content_type="text/plain")
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        # A lead's pages show votes, and the next person at a shared computer may be an annotator.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware

"""What happens to every request before a page or the API sees it, and to every answer after."""

import io
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase

from tercet.base.http import POLICY, Handler


def behind_proxy(get_response: Handler) -> Handler:
    """Tercet speaks no TLS, so an https public URL means that a proxy stands in front.

    Scheme and host then come from that URL, whichever headers the proxy passes on.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if settings.BEHIND_PROXY:
            request.META["HTTP_HOST"] = urlsplit(settings.PUBLIC_URL).netloc
            request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
            # The last address is the proxy's word. Those before it are the caller's own.
            addresses = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
            caller = addresses[-1].strip()
            if caller:
                request.META["REMOTE_ADDR"] = caller
        return get_response(request)

    return middleware


class LostBody(io.BytesIO):
    """Stands for the body of a request that the web server could not keep."""

    def __init__(self, error: OSError) -> None:
        super().__init__()
        self.error = error


def refuse_lost_body(get_response: Handler) -> Handler:
    """Before Django takes the body for an empty form."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        body = request.META.get("wsgi.input")
        if isinstance(body, LostBody):
            raise body.error
        return get_response(request)

    return middleware


def protect_pages(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        # PostgreSQL cannot even look for a NUL, and no address of ours holds one.
        query_values = [value for _, values in request.GET.lists() for value in values]
        if any("\0" in text for text in [request.path, *query_values]):
            return HttpResponseBadRequest("This address holds a NUL character.", content_type="text/plain")
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        # A lead's pages show votes, and the next person at a shared computer may be an annotator.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware

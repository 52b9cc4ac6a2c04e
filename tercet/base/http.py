"""What pages, routes and middleware share about requests and answers."""

import ipaddress
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
Handler = Callable[[HttpRequest], HttpResponseBase]


def attachment(content: str | bytes, name: str, content_type: str) -> HttpResponse:
    disposition = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, f"{content_type}; charset=utf-8", headers=disposition)


def address_of(request: HttpRequest) -> str:
    """One IPv6 subscriber has a whole /64."""
    address = str(request.META.get("REMOTE_ADDR", ""))
    with suppress(ValueError):
        ipv6 = ipaddress.IPv6Address(address)
        if ipv6.ipv4_mapped:
            return str(ipv6.ipv4_mapped)
        return str(ipaddress.IPv6Network((ipv6.packed, 64), strict=False))
    return address


def absolute(request: HttpRequest, path: str) -> str:
    """A link to hand to someone else."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)

"""The schema, and the page that shows it. They describe Tercet and not this site's data, so both are public."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import translation

from tercet.base.http import POLICY


@login_not_required
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_schema())


@login_not_required
def page(request: HttpRequest) -> HttpResponse:
    response = render(request, "annotate/api.html")
    response["Content-Security-Policy"] = f"{POLICY}; img-src 'self' data:"  # Swagger UI's icons
    return response


@cache
def _schema() -> dict[str, Any]:
    from drf_spectacular.generators import SchemaGenerator

    with translation.override("en"):
        return SchemaGenerator().get_schema(public=True)

"""Refusals as API answers."""

from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from tercet.errors import Forbidden, TercetError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TercetError):
        return Response({"detail": str(error)}, status=403 if isinstance(error, Forbidden) else 400)
    return exception_handler(error, context)

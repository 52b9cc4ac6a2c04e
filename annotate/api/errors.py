"""Refusals as API answers."""

from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from rest_framework.response import Response
from rest_framework.views import exception_handler

from tercet.errors import Conflict, Forbidden, TercetError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    for kind, status in ((Forbidden, 403), (ObjectDoesNotExist, 404), (Conflict, 409), (TercetError, 400)):
        if isinstance(error, kind):
            return Response({"detail": str(error)}, status=status)
    return exception_handler(error, context)

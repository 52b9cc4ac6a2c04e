"""Refusals as API answers."""

import logging
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from tercet.base import disk
from tercet.errors import Conflict, Forbidden, TercetError

_STATUSES = (
    (Forbidden, 403),
    (ObjectDoesNotExist, 404),
    (Conflict, 409),
    (TercetError, 400),
    (SuspiciousOperation, 400),
)


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if disk.caused(error):
        logging.getLogger(__name__).warning("%s", disk.explain(error))
        return Response(disk.api_answer(), 503, headers={"Retry-After": "30"})
    if isinstance(error, OperationalError | InterfaceError):
        logging.getLogger(__name__).warning("The database did not answer: %s", error)
        return Response(
            {"detail": "The database does not answer. Try again."}, 503, headers={"Retry-After": "2"}
        )
    if isinstance(error, RecursionError):
        return Response({"detail": "The request is nested too deeply."}, status=400)
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            return Response({"detail": str(error)}, status=status)
    return exception_handler(error, context)

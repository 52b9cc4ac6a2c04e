"""The OpenAPI schema. Each route states its own shapes; this adds what all have in common."""

from typing import Any

from drf_spectacular.authentication import SessionScheme, TokenScheme
from drf_spectacular.openapi import AutoSchema

_REFUSAL = {
    "description": "A refusal: `detail` says why, or each field at fault has a list of reasons.",
    "content": {"application/json": {"schema": {"type": "object"}}},
}


class Schema(AutoSchema):
    def get_tags(self) -> list[str]:
        """A route is listed under the name of its module."""
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            operation["responses"]["4XX"] = _REFUSAL
            summary, _, description = operation["description"].partition("\n\n")
            operation["summary"] = summary
            operation["description"] = description
        return operation


class _Token(TokenScheme):
    target_class = "annotate.api.authentication.TokenAuthentication"
    priority = 1


class _Login(SessionScheme):
    target_class = "annotate.api.authentication.SessionAuthentication"
    priority = 1

"""What the routes for leads share: the guard, paging, and reading a request."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from rest_framework import serializers
from rest_framework.exceptions import ParseError, PermissionDenied
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.api.authentication import acting_member
from annotate.models import Member, Project, Role
from tercet.base.text import suggest


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class PagedView(APIView):
    pagination_class = Pages
    filters: tuple[str, ...] = ()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method in SAFE_METHODS:
            _refuse_unknown(request.query_params, [*self.filters, "page", "page_size"])
        elif request.query_params:
            raise ParseError("Options go in the body, and not in the address.")

    def paged(self, rows: QuerySet[Any], describe: Callable[[list[Any]], Iterable[Any]]) -> Response:
        pages = self.pagination_class()
        page = pages.paginate_queryset(rows, self.request) or []
        return pages.get_paginated_response(list(describe(page)))


class ProjectView(PagedView):
    """Leads may do anything, and reviewers may read what they can read in the browser."""

    reviewers_read = False
    member: Member
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.member = acting_member(request, self.kwargs["slug"])
        self.project = self.member.project
        if self.reviewers_read and request.method in SAFE_METHODS:
            if self.member.role not in (Role.LEAD, Role.REVIEWER):
                raise PermissionDenied("This is for leads and reviewers.")
        elif self.member.role != Role.LEAD:
            raise PermissionDenied("This is for leads.")


class Strict(serializers.Serializer):
    """Refuses a name that it does not know: a misspelt option would otherwise be ignored in silence."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            _refuse_unknown(data, list(self.fields))
        if isinstance(data, QueryDict):
            for name, values in data.lists():
                if len(values) > 1 and not isinstance(self.fields[name], serializers.ListField):
                    raise serializers.ValidationError({name: ["Give this once."]})
        return super().to_internal_value(data)


class Choice(serializers.ChoiceField):
    def __init__(self, choices: Sequence[str], **more: Any) -> None:
        advice = {"invalid_choice": f'"{{input}}" is none of: {", ".join(choices)}.'}
        super().__init__(list(choices), error_messages=advice, **more)


def valid(kind: type[serializers.Serializer], data: Any, *, partial: bool = False) -> dict[str, Any]:
    """The values that this kind of serializer makes of the data, by the names of its fields."""
    serializer = kind(data=data, partial=partial)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def optional_text(longest: int = 200, **more: Any) -> serializers.CharField:
    return serializers.CharField(max_length=longest, allow_blank=True, default="", **more)


def _refuse_unknown(given: Iterable[str], known: list[str]) -> None:
    for name in given:
        if name not in known:
            advice = f"There is no such option. {suggest(name, known)}"
            escaped = ascii(name[:100])[1:-1]  # without its quotation marks
            raise serializers.ValidationError({escaped: [advice]})

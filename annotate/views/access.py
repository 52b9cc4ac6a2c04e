"""Who may open a project's page."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypedDict, cast

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import translation

from annotate.models import Member, Project, Role, User
from annotate.people.accounts import is_lead
from annotate.people.members import find_member

_View = Callable[..., HttpResponseBase]


def _project_page(*roles: Role) -> Callable[[_View], _View]:
    """The view is given the member in place of the slug. To an outsider the project does not exist."""

    def decorate(view: _View) -> _View:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            member = find_member(user_of(request), slug=slug)
            if not member:
                raise Http404
            if member.role not in roles:
                raise PermissionDenied
            request.member = member  # type: ignore[attr-defined]
            if Role.WRITER in roles:
                return view(request, member, **arguments)
            with translation.override("en"):  # a lead's pages are not translated, and should not be half so
                return view(request, member, **arguments)

        return guarded

    return decorate


for_members = _project_page(*Role)
for_writers = _project_page(Role.LEAD, Role.WRITER)
for_reviewers = _project_page(Role.LEAD, Role.REVIEWER)
for_leads = _project_page(Role.LEAD)


def for_any_lead(view: _View) -> _View:
    """For a page that belongs to no project."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not is_lead(user_of(request)):
            raise PermissionDenied
        with translation.override("en"):
            return view(request, **arguments)

    return guarded


class _ProjectContext(TypedDict, total=False):
    member: Member
    project: Project


def project_context(request: HttpRequest) -> _ProjectContext:
    """What every template of a project's pages is given."""
    member = getattr(request, "member", None)
    return {"member": member, "project": member.project} if member else {}


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)

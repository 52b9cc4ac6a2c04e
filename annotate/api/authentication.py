"""`Authorization: Token …`, and the member that a request acts as."""

from typing import cast

from django.utils.translation import gettext as _
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed, NotFound
from rest_framework.request import Request

from annotate.models import Member, Project, User
from annotate.people.accounts import digest
from annotate.people.members import find_member
from tercet.base import sql


class TokenAuthentication(authentication.TokenAuthentication):
    """Makes the token's member `request.auth`."""

    def authenticate(self, request: Request) -> tuple[User, Member] | None:
        if request.headers.get("Authorization", "").lower().startswith("bearer "):
            raise AuthenticationFailed('Write "Authorization: Token …", and not "Bearer".')
        return super().authenticate(request)

    def authenticate_credentials(self, key: str) -> tuple[User, Member]:
        owner = """
            SELECT m.* FROM annotate_apitoken t JOIN annotate_member m ON m.id = t.member_id
            WHERE t.digest = %(digest)s
        """
        for member in sql.objects(Member, owner, digest=digest(key)):
            if member.active and member.user_id:
                member.project = sql.get(Project, member.project_id)
                return sql.get(User, member.user_id), member
        raise AuthenticationFailed("This token is unknown or revoked, or its member is deactivated.")


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        # At a shared computer an old tab may still be sending one person's votes when the next logs in.
        # To that tab this is a logout, so it keeps the votes for their owner.
        owner = request.headers.get("X-Tercet-Member")
        user = request._request.user
        if owner and user.is_authenticated:
            tags = [member.tag for member in user.memberships.all()]
            if owner not in tags:
                return None
        return super().authenticate(request)


def acting_member(request: Request, slug: str) -> Member:
    """A token works in its own project alone. To an outsider a project does not exist."""
    if isinstance(request.auth, Member):
        if request.auth.project.slug != slug:
            raise NotFound(f"This token works in the project {request.auth.project.slug} alone.")
        return request.auth
    member = find_member(cast(User, request.user), slug=slug)
    if not member:
        raise NotFound(_("You are not a member of this project."))
    return member

"""Who belongs to a project."""

from django.db import transaction
from django.utils.translation import gettext

from annotate.activity import Actor, record
from annotate.models import Departure, Member, Project, Role, Slot, User
from annotate.models.people import new_secret
from annotate.people.accounts import create_user, digest, find_user
from tercet.base import sql
from tercet.base.text import quote
from tercet.errors import TercetError


def find_member(user: User, *, slug: str) -> Member | None:
    """The user's active membership. An administrator becomes a lead of whatever project they open."""
    member = Member.objects.select_related("project").filter(user=user, project__slug=slug).first()
    if not member and user.is_admin:
        project = Project.objects.filter(slug=slug).first()
        if project:
            member, _ = project.members.get_or_create(
                user=user, defaults={"name": user.name, "role": Role.LEAD}
            )
    return member if member and member.active else None


@transaction.atomic
def add_member(project: Project, *, name: str, role: str | None = None) -> Member:
    """The member of that name, added with no password if new. A role, if given, must be theirs."""
    user = find_user(name) or create_user(name=name)
    check_may_join(project, user)
    first_role = Role.LEAD if user.is_admin else Role(role or Role.ANNOTATOR)
    member, _ = project.members.get_or_create(
        user=user, defaults={"name": user.name, "role": first_role, "exempt": True}
    )
    if role and member.role != role:
        raise TercetError(
            f"The role of {quote(member.name)} here is {member.role}, and a member has one role."
        )
    if not member.active:
        raise TercetError(f"{quote(member.name)} is deactivated. Reactivate them on the People page first.")
    return member


def check_may_join(project: Project, user: User) -> None:
    """Someone who voted and left would be served the same items again, as a second person."""
    if Departure.objects.filter(project=project, user=user).exists():
        raise TercetError(
            gettext(
                "This account left the project. It cannot join again, as it might label the same pairs twice."
            )
        )


def issue_token(member: Member, *, by: Actor | None = None) -> str:
    """A new API token, good for this member's project alone. Only its hash is stored."""
    secret = new_secret()
    member.tokens.create(digest=digest(secret))
    record(by, "Made an API token", project=member.project, about=member)
    return secret


def revoke_own_token(member: Member, secret: str) -> None:
    member.tokens.filter(digest=digest(secret)).delete()
    record(member, "Revoked an API token", about=member)


def revoke_tokens(member: Member, *, by: Member) -> None:
    member.tokens.all().delete()
    record(by, "Revoked API tokens", about=member)


@transaction.atomic
def set_active(member: Member, *, active: bool, by: Member) -> None:
    """Shut someone out or let them back in. Their votes stay."""
    if member == by or (member.user and member.user.is_admin):
        raise TercetError("You cannot deactivate yourself or the site's administrator.")
    member.active = active
    member.save(update_fields=["active"])
    release_reservations(member)
    record(by, "Reactivated" if active else "Deactivated", about=member)


def release_reservations(member: Member) -> None:
    Slot.objects.filter(holder=member).update(holder=None, expires=None)


def lock_member(member: Member) -> Member:
    """Make one person's requests take turns, and reread them. Locks are taken as: member, item, slot."""
    locked = sql.get(Member, member.pk, lock=True)
    locked.project = member.project
    return locked

"""Links that let people join a project."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from annotate.activity import Actor, record
from annotate.models import Invite, Member, Project, Role, User
from annotate.people.members import check_may_join
from tercet.errors import TercetError

DEFAULT_DAYS = 14
MAX_DAYS = 365


def create_invite(
    project: Project, *, role: str = Role.ANNOTATOR, days: int = DEFAULT_DAYS, by: Actor | None = None
) -> Invite:
    if not 1 <= days <= MAX_DAYS:
        raise TercetError(f"An invite can last from 1 to {MAX_DAYS} days, not {days}.")
    invite = project.invites.create(role=Role(role), expires=timezone.now() + timedelta(days=days))
    record(by, f"Made an invite link for the role {invite.role}", project=project)
    return invite


def invite_path(invite: Invite) -> str:
    return reverse("join", args=[invite.secret])


def open_invites() -> QuerySet[Invite]:
    return Invite.objects.filter(revoked=False, expires__gt=timezone.now())


def revoke_invite(invite: Invite, *, by: Member) -> None:
    Invite.objects.filter(pk=invite.pk).update(revoked=True)
    record(by, "Revoked an invite link")


@transaction.atomic
def accept_invite(invite: Invite, *, user: User) -> Member:
    """Someone who is already a member keeps their role, and stays deactivated if they were."""
    check_may_join(invite.project, user)
    role = Role.LEAD if user.is_admin else invite.role
    member, created = invite.project.members.get_or_create(
        user=user, defaults={"name": user.name, "role": role}
    )
    if created:
        Invite.objects.filter(pk=invite.pk).update(uses=F("uses") + 1)
    return member

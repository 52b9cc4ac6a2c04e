"""Leaving a project."""

from django.db import transaction
from django.utils.translation import gettext as _

from annotate import signals
from annotate.models import Departure, Member, Role
from annotate.people.members import lock_member, release_reservations
from annotate.people.setting_aside import votes_of
from tercet.errors import TercetError
from tercet.jobs.models import Job


@transaction.atomic
def leave(member: Member) -> None:
    """Their name goes, and with their last project their account. Their votes stay, under a pseudonym."""
    member = lock_member(member)
    if member.role == Role.LEAD:
        raise TercetError(_("A lead cannot leave. Ask another lead to deactivate you."))
    user = member.user
    names = [member, *member.imported_names.all()]
    release_reservations(member)
    member.tokens.all().delete()
    member.premises.filter(written=None).delete()
    member.premises.update(drafts={}, draft_texts={}, picture=None)
    Job.objects.filter(scope=member.project.scope, kind="set-aside").exclude(state=Job.State.OPEN).delete()
    signals.left.send(Member, project=member.project, names=[named.name for named in names])
    for named in names:
        Member.objects.filter(pk=named.pk).update(name=f"voter-{named.pk}", user=None, active=False)
    if user and not (user.is_admin or user.memberships.exists()):
        user.delete()
    elif user and votes_of(member).exists():
        Departure.objects.create(project=member.project, user=user)

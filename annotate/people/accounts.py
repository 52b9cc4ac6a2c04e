"""Accounts, and the one-time links that create the first lead or reset a password."""

import hashlib
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.activity import Actor, record
from annotate.models import ApiToken, Member, Project, Role, Ticket, User
from annotate.models.people import new_secret
from tercet.base.text import quote
from tercet.errors import TercetError

_TICKET_LIFE = timedelta(days=2)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def find_user(name: str) -> User | None:
    if not name.isprintable():
        return None
    return User.objects.filter(name_key=User.key_for(name)).first()


def create_user(*, name: str, password: str | None = None, is_admin: bool = False) -> User:
    """With no password the account cannot log in, which suits one that only holds an API token."""
    name = " ".join(User.normalize_username(name).split())
    if not (0 < len(name) <= 60 and name.isprintable()):
        raise TercetError(_("A name needs from 1 to 60 visible characters."))
    user = User(name=name, name_key=User.key_for(name), is_admin=is_admin)
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise TercetError(_("That name is taken. Choose another, or log in if it is yours.")) from None
    return user


def led_projects(user: User) -> QuerySet[Project]:
    if user.is_admin:
        return Project.objects.all()
    return Project.objects.filter(members__user=user, members__role=Role.LEAD, members__active=True)


def is_lead(user: User) -> bool:
    """Whoever leads one project may make others, and use probing."""
    return user.is_admin or led_projects(user).exists()


def setup_link() -> str | None:
    """The path that creates the first lead, if there is none yet. It replaces any earlier one."""
    if User.objects.filter(is_admin=True).exists():
        return None
    return reverse("setup", args=[_issue_ticket(user=None, issuer=None)])


def reset_link(user: User, *, issuer: User | None = None, by: Actor | None = None) -> str:
    """The path at which this user picks a new password. With no issuer it comes from the operator."""
    if not _may_reset(user, issuer):
        raise TercetError(
            f"{quote(user.name)} also has a part in projects that you do not lead. "
            "Ask the site's administrator for this link."
        )
    secret = _issue_ticket(user=user, issuer=issuer)
    # A lead's entry goes to their own project, and the operator's to each of the user's.
    memberships = user.memberships.all()
    if isinstance(by, Member):
        memberships = memberships.filter(project=by.project_id)
    for member in memberships:
        record(by, "Made a password link", project=member.project, about=member)
    return reverse("reset-password", args=[secret])


def find_ticket(secret: str) -> Ticket | None:
    ticket = Ticket.objects.filter(digest=digest(secret), expires__gt=timezone.now()).first()
    # The user may have joined other projects since the link was made.
    if ticket and ticket.user and not _may_reset(ticket.user, ticket.issuer):
        return None
    return ticket


@transaction.atomic
def create_first_lead(ticket: Ticket, *, name: str, password: str) -> User:
    _spend(ticket)
    return create_user(name=name, password=password, is_admin=True)


@transaction.atomic
def reset_password(ticket: Ticket, *, password: str) -> User:
    assert ticket.user
    _spend(ticket)
    ticket.user.set_password(password)
    ticket.user.save()
    ApiToken.objects.filter(member__user=ticket.user).delete()
    return ticket.user


def _may_reset(user: User, issuer: User | None) -> bool:
    """Whoever holds the link can become the user, so it must open no door that is shut to its issuer."""
    if issuer is None or issuer.is_admin:
        return True
    return not user.is_admin and not user.memberships.exclude(project__in=led_projects(issuer)).exists()


@transaction.atomic
def _issue_ticket(*, user: User | None, issuer: User | None) -> str:
    secret = new_secret()
    Ticket.objects.filter(user=user).delete()
    Ticket.objects.create(
        digest=digest(secret), user=user, issuer=issuer, expires=timezone.now() + _TICKET_LIFE
    )
    return secret


def _spend(ticket: Ticket) -> None:
    deleted, _kinds = Ticket.objects.filter(pk=ticket.pk).delete()
    if not deleted:
        raise TercetError(_("This link has been used already."))

"""Slowing down those who guess, while a classroom behind one address goes on working.

The counts are in the database, so that every web process shares them and none needs Redis.
"""

from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotate.models import Strike
from annotate.models.people import new_secret

WINDOW = timedelta(minutes=15)
_SALT = "annotate.rate_limits"  # stored strikes are hashed with it, so another would forget them


class Limit(NamedTuple):
    key: str
    most: int


def password_limits(name_key: str, *, address: str) -> list[Limit]:
    """The tight limit is on the pair, so that a stranger elsewhere cannot easily shut an account's owner out."""
    return [
        Limit(f"password {address} {name_key}", 10),
        Limit(f"password of {name_key}", 100),
        Limit(f"password from {address}", 500),
    ]


def sign_up_limits(address: str) -> list[Limit]:
    return [Limit(f"sign-up {address}", 200)]


def link_limits(address: str) -> list[Limit]:
    return [Limit(f"link {address}", 30)]


def reached(limits: list[Limit]) -> bool:
    recent = Strike.objects.filter(time__gt=timezone.now() - WINDOW)
    return any(recent.filter(key=_hidden(limit.key)).count() >= limit.most for limit in limits)


def strike(limits: list[Limit], *, detail: str = "") -> None:
    """Tries with the same detail count once: a whole class that opens one dead link is not guessing."""
    Strike.objects.filter(time__lte=timezone.now() - WINDOW).delete()
    detail = _hidden(detail or new_secret())
    strikes = [Strike(key=_hidden(limit.key), detail=detail) for limit in limits]
    Strike.objects.bulk_create(strikes, ignore_conflicts=True)


def forgive(limits: list[Limit]) -> None:
    Strike.objects.filter(key__in=[_hidden(limit.key) for limit in limits]).delete()


def _hidden(text: str) -> str:
    """Addresses are personal, and people type passwords where their name goes."""
    return salted_hmac(_SALT, text.encode(errors="replace"), algorithm="sha256").hexdigest()

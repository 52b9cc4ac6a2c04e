"""What a release freezes, and from when.

A release is made in many short steps, each of which marks some items and votes with its number. Its maker
may be killed between two steps. So the marks of an unfinished release hold only while its maker is alive.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import BaseFileLock, FileLock, Timeout

from annotate.models import UnfinishedRelease
from tercet.base import datafolder
from tercet.errors import Conflict

_PATIENCE_SECONDS = 1  # outlasts anyone who only looks at the lock


@contextmanager
def release_lock(project_id: int, *, refusal: str) -> Iterator[None]:
    """Keep other releases of the project away. The system drops the lock however this process ends."""
    lock = _lock(project_id)
    try:
        lock.acquire(timeout=_PATIENCE_SECONDS)
    except Timeout:
        raise Conflict(refusal) from None
    try:
        yield
    finally:
        lock.release()


def give_up_release(project_id: int) -> None:
    """Stop the maker of an unfinished release, should it be alive on a host that does not see our lock."""
    UnfinishedRelease.objects.filter(project=project_id).update(given_up=True)


def is_released(project_id: int, mark: int | None) -> bool:
    """Whether an item or a vote with this `frozen_in` is in a release, or in one that is being made."""
    if mark is None:
        return False
    unfinished = UnfinishedRelease.objects.filter(project=project_id, number=mark)
    if not unfinished.exists():
        return True
    if _maker_is_alive(project_id):
        return True
    return not unfinished.exists()  # its maker may have finished it a moment ago


def _maker_is_alive(project_id: int) -> bool:
    try:
        with _lock(project_id).acquire(timeout=0):
            return False
    except Timeout:
        return True


def _lock(project_id: int) -> BaseFileLock:
    return FileLock(datafolder.folder("locks") / f"release-{project_id}")

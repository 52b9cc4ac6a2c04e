"""The log of what leads, reviewers and the operator do. Nothing in Tercet edits or removes an entry.

The function that does a thing takes `by`, and writes the entry. Pages, routes and commands only say who they act for.
"""

from enum import Enum

from django.db.models import QuerySet

from annotate.models import Activity, Member, Project, User


class _Operator(Enum):
    COMMAND_LINE = "command line"


COMMAND_LINE = _Operator.COMMAND_LINE
# A user stands in for the member where the act belongs to no project.
Actor = Member | User | _Operator


def record(
    by: Actor | None, text: str, *, project: Project | None = None, about: Member | None = None
) -> None:
    """A member's entry goes to their project. What nobody asked for, such as the demo's import, has no entry."""
    if isinstance(by, Member):
        Activity.objects.create(project_id=by.project_id, member=by, text=_storable(text), about=about)
    elif by is not None:
        user = by if isinstance(by, User) else None
        Activity.objects.create(project=project, user=user, text=_storable(text), about=about)


def newest_first() -> QuerySet[Activity]:
    return Activity.objects.select_related("project", "member", "user", "about").order_by("-pk")


def _storable(text: str) -> str:
    """A file's name may hold bytes that are no text."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text[:500])

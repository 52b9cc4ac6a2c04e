"""The log of what leads and reviewers do. Nothing in Tercet edits or removes an entry."""

from django.db.models import QuerySet

from annotate.models import Activity, Member, Project, User


def record(by: Member | User, text: str, *, about: Member | None = None) -> None:
    """A user stands in for the member where the act belongs to no project."""
    if isinstance(by, Member):
        Activity.objects.create(project_id=by.project_id, member=by, text=_storable(text), about=about)
    else:
        Activity.objects.create(user=by, text=_storable(text))


def record_command(project: Project | None, text: str, *, about: Member | None = None) -> None:
    Activity.objects.create(project=project, text=_storable(text), about=about)


def newest_first() -> QuerySet[Activity]:
    return Activity.objects.select_related("project", "member", "user", "about").order_by("-pk")


def _storable(text: str) -> str:
    """A file's name may hold bytes that are no text."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text[:500])

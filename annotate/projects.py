"""Creating and finding projects."""

import re
from typing import TypedDict

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from annotate.activity import COMMAND_LINE, record
from annotate.models import Member, Project, Role, User
from annotate.people.members import release_reservations
from annotate.tasks import Task
from annotate.tasks.definition import MAX_VOTES
from annotate.training.manual import ManualExample, save_manual
from tercet.base.text import quote, suggest
from tercet.errors import TercetError

_SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")


class Settings(TypedDict, total=False):
    """What a lead may change. Each key is a column of the project."""

    title: str
    description: str
    language: str
    leads_vote: bool


@transaction.atomic
def create_project(
    *,
    slug: str,
    task: Task,
    votes: int | None = None,
    language: str = "",
    title: str = "",
    description: str = "",
    lead: User | None = None,
) -> Project:
    if not _SLUG.fullmatch(slug):
        raise TercetError(f"{quote(slug)} cannot name a project. Use up to 50 of a-z, 0-9, - and _.")
    try:
        project = Project.objects.create(
            slug=slug,
            title=title[:120] or slug,
            description=description,
            language=checked_language(language),
            definition=task.model_dump_json(exclude={"manual"}),
            votes_wanted=checked_votes(votes, task),
        )
    except IntegrityError:
        raise TercetError(f"There is already a project {quote(slug)}. Choose another name.") from None
    manual = task.starter_manual(project.language)
    examples = [
        ManualExample(fields=example.fields, label=example.label, reason=example.reason)
        for example in manual.examples
    ]
    save_manual(project, text=manual.text, examples=examples)
    if lead:
        member = project.members.create(user=lead, name=lead.name, role=Role.LEAD)
        record(member, "Created the project")
    else:
        record(COMMAND_LINE, "Created the project", project=project)
    return project


@transaction.atomic
def change_project(project: Project, settings: Settings, *, by: Member) -> None:
    if "language" in settings:
        settings = {**settings, "language": checked_language(settings["language"])}
    changes = {name: value for name, value in settings.items() if value != getattr(project, name)}
    for name, value in changes.items():
        setattr(project, name, value)
        record(by, f"Changed the setting {name} to {quote(str(value))}")
    project.save(update_fields=list(changes))
    for member in project.members.exclude(role=""):
        if not member.may_vote:
            release_reservations(member)


def projects_of(user: User) -> QuerySet[Project]:
    projects = Project.objects.all()
    return projects if user.is_admin else projects.filter(members__user=user, members__active=True)


def free_slug(title: str) -> str:
    base = slugify(title)[:45].strip("-_") or "project"
    slug = base
    copy = 1
    while Project.objects.filter(slug=slug).exists():
        copy += 1
        slug = f"{base}-{copy}"
    return slug


def find_project(slug: str) -> Project:
    project = Project.objects.filter(slug=slug).first() if _SLUG.fullmatch(slug) else None
    if project:
        return project
    advice = suggest(slug, Project.objects.values_list("slug", flat=True)) or "Make one with: tercet create"
    raise TercetError(f"There is no project {quote(slug)}. {advice}")


def checked_votes(votes: int | None, task: Task) -> int:
    if votes is not None and not 1 <= votes <= MAX_VOTES:
        raise TercetError(f"An item can want from 1 to {MAX_VOTES} votes, not {votes}.")
    return votes or task.votes


def checked_language(language: str) -> str:
    code = language.strip().lower().replace("_", "-")
    if code and not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,7}){0,2}", code):
        raise TercetError(f"{quote(language)} is not a language code. Slovak is sk, Italian it, English en.")
    return code

"""A writer's premises."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotate import display
from annotate.models import Member, Premise
from annotate.tasks import Task
from tercet.base.text import fold
from tercet.errors import TercetError


def can_be_written(task: Task) -> bool:
    """A graded item has no author, and so no label to write for."""
    return not task.outcomes and len(task.fields) > 1


def premise_task(task: Task) -> Task:
    """The task without its last field."""
    parts = task.model_dump(include={"name", "fields", "labels"})
    return Task.model_validate(parts | {"fields": parts["fields"][:-1]})


def own_premises(writer: Member) -> QuerySet[Premise]:
    return writer.premises.defer("picture").order_by("pk")


def known_sources(writer: Member) -> list[str]:
    """Those of all the project's writers, so that one source gets one name."""
    premises = Premise.objects.filter(writer__project=writer.project_id)
    return sorted(set(premises.values_list("source", flat=True)))


def add_premise(
    writer: Member, *, source: str, texts: dict[str, str], picture: bytes | None = None
) -> Premise:
    display.from_written(premise_task(writer.project.task), texts)  # to refuse texts that are faulty
    if texts in own_premises(writer).values_list("texts", flat=True):
        raise TercetError(_("You have added this already."))
    spelt = source_spellings(writer).get(fold(source), source)
    return writer.premises.create(source=spelt, texts=texts, picture=picture)


@transaction.atomic
def remove_premise(premise: Premise) -> None:
    if premise.written.exists():
        raise TercetError(_("Pairs have been sent from this, so it stays."))
    premise.delete()


def source_spellings(writer: Member) -> dict[str, str]:
    """Each known source, by its name without case and accents. Of two such names, the first in order wins."""
    return {fold(source): source for source in reversed(known_sources(writer))}

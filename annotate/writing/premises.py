"""A writer's premises."""

from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotate import display
from annotate.models import Member, Premise
from annotate.reading import read_items
from annotate.tasks import Task
from tercet.errors import TercetError
from tercet.text import fold

_MOST_IMPORTED = 5000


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
    return sorted(
        set(Premise.objects.filter(writer__project=writer.project_id).values_list("source", flat=True))
    )


def add_premise(
    writer: Member, *, source: str, texts: dict[str, str], picture: bytes | None = None
) -> Premise:
    display.from_written(premise_task(writer.project.task), texts)
    if texts in own_premises(writer).values_list("texts", flat=True):
        raise TercetError(_("You have added this already."))
    return writer.premises.create(
        source=_spelt_as_before(source, known_sources(writer)), texts=texts, picture=picture
    )


def import_premises(writer: Member, path: Path, *, name: str, source: str) -> int:
    """Returns how many were new. `source` is for the rows that name none."""
    project = writer.project
    task, sources = premise_task(project.task), known_sources(writer)
    seen = {tuple(sorted(texts.items())) for texts in own_premises(writer).values_list("texts", flat=True)}
    new = []
    with read_items(path, task=task, language=project.language, name=name) as reading:
        if reading.report.items > _MOST_IMPORTED:
            raise TercetError(_("A file may hold 5,000 rows at most."))
        for record in reading:
            texts = display.as_written(task, record.fields)
            if not (record.source or source):
                raise TercetError(_("Some rows name no source. Give one for them."))
            if (key := tuple(sorted(texts.items()))) not in seen:
                seen.add(key)
                new.append(
                    Premise(
                        writer=writer, source=_spelt_as_before(record.source or source, sources), texts=texts
                    )
                )
    return len(Premise.objects.bulk_create(new, 500))


@transaction.atomic
def remove_premise(premise: Premise) -> None:
    if premise.written.exists():
        raise TercetError(_("Pairs have been sent from this, so it stays."))
    premise.delete()


def _spelt_as_before(source: str, known: list[str]) -> str:
    return next((name for name in known if fold(name) == fold(source)), source)

"""Pairs whose answer the lead knows: for practice, for the qualification, and as hidden controls."""

from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet

from annotate import display
from annotate.activity import record
from annotate.imported import ImportedItem
from annotate.items.examples import mark_items_showing
from annotate.items.storing import store_item, typed_item
from annotate.models import Event, Exercise, Item, Member, Project, Vote
from annotate.reading import ReadingOptions, read_items
from annotate.reading.names import plain
from annotate.tasks import Fields, Task
from annotate.training.manual import current_manual
from tercet.base.text import counted
from tercet.errors import TercetError

_MOST_EXERCISES = 500
_REASON_COLUMNS = ("reason", "explanation", "dovod", "vysvetlenie", "motivo", "spiegazione")


class ControlScore(NamedTuple):
    right: int
    answered: int


def practice_round(project: Project) -> list[Exercise]:
    """The lead's practice pairs, or else the manual's examples."""
    exercises = list(project.exercises.filter(kind=Exercise.Kind.PRACTICE).order_by("pk"))
    if exercises:
        return exercises
    for example in current_manual(project).examples:
        label = project.task.label_names.index(example["label"])
        exercises.append(Exercise(fields=example["fields"], label=label, reason=example["reason"]))
    return exercises


@transaction.atomic
def add_exercise(
    project: Project, *, kind: str, fields: Fields, label: int, reason: str, by: Member | None = None
) -> None:
    item = _store_control(project, fields, label) if kind == Exercise.Kind.CONTROL else None
    project.exercises.create(kind=kind, fields=fields, label=label, reason=reason, item=item)
    if kind == Exercise.Kind.PRACTICE:
        mark_items_showing(project, [display.as_written(project.task, fields)])
    record(by, "Training: The pair is added.")


def import_exercises(project: Project, path: Path, *, name: str, kind: str, by: Member | None = None) -> int:
    """From a file with the task's texts, a label and perhaps a reason. Returns how many were new."""
    task = _ungraded(project.task)
    options = ReadingOptions(label_is="final")
    with read_items(path, task=task, language=project.language, name=name, options=options) as reading:
        if reading.report.items > _MOST_EXERCISES:
            raise TercetError(f"A file may hold {_MOST_EXERCISES} such pairs at most.")
        items = list(reading)
    known = list(project.exercises.filter(kind=kind).values_list("fields", flat=True))
    added = 0
    with transaction.atomic():
        for item in items:
            if not item.given or item.given.label is None:
                raise TercetError(
                    f"{name}, row {item.row}: each pair needs its answer in a label column, and no votes."
                )
            if item.fields not in known:
                known.append(item.fields)
                add_exercise(
                    project, kind=kind, fields=item.fields, label=item.given.label, reason=_reason(item)
                )
                added += 1
        record(by, f"Training: Added {counted(added, 'pair')}.")
    return added


@transaction.atomic
def remove_exercise(exercise: Exercise, *, by: Member | None = None) -> None:
    project = exercise.project
    exercise.delete()
    if project.pass_mark and not project.exercises.filter(kind=Exercise.Kind.QUALIFICATION).exists():
        raise TercetError("This is the last qualification pair. Switch the qualification off first.")
    record(by, "Training: A pair is removed.")


def control_scores(project: Project) -> dict[int, ControlScore]:
    """How each member did on the controls, by the member's primary key."""
    controls = project.exercises.exclude(item=None).values("item")
    by_voter = Vote.objects.filter(item__in=controls).values_list("voter")
    scores = by_voter.annotate(right=Count("pk", filter=Q(label=F("item__control"))), answered=Count("pk"))
    return {voter: ControlScore(right, answered) for voter, right, answered in scores}


def control_flags(project: Project) -> QuerySet[Event]:
    """Review lists no control, so these are shown with the training."""
    flags = Event.objects.filter(kind=Event.Kind.FLAGGED, item__in=project.exercises.values("item"))
    return flags.select_related("by").order_by("pk")


def _store_control(project: Project, fields: Fields, label: int) -> Item:
    """Excluded and without slots, it is in no figure, queue or export, and its votes are never counted."""
    item = store_item(project, typed_item(fields))
    item.slots.all().delete()
    Item.objects.filter(pk=item.pk).update(excluded=True, control=label)
    return item


def _reason(item: ImportedItem) -> str:
    for column, text in item.extras.items():
        if plain(column) in _REASON_COLUMNS:
            return str(text)
    return ""


def _ungraded(task: Task) -> Task:
    """The answer to an exercise is a vote's label, and so on a graded task a grade."""
    labels = [label.model_dump(exclude={"side"}) for label in task.labels]
    return Task.model_validate(task.model_dump(include={"name", "fields"}) | {"labels": labels})

"""Pairs whose answer the lead knows: for practice, for the qualification, and as hidden controls."""

from pathlib import Path

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet

from annotate import display
from annotate.imported import ImportedItem, digest_of
from annotate.items.examples import mark_items_showing
from annotate.items.storing import store_item
from annotate.models import Event, Exercise, Item, Project, Vote
from annotate.reading import ReadingOptions, read_items
from annotate.reading.names import plain
from annotate.tasks import Fields, Task
from annotate.training.manual import current_manual
from tercet.errors import TercetError

_MOST_EXERCISES = 500
_REASON_COLUMNS = ("reason", "explanation", "dovod", "vysvetlenie", "motivo", "spiegazione")


def practice_round(project: Project) -> list[Exercise]:
    """The lead's practice pairs, or else the manual's examples."""
    task = project.task
    return list(project.exercises.filter(kind=Exercise.Kind.PRACTICE).order_by("pk")) or [
        Exercise(
            fields=example["fields"], label=task.label_names.index(example["label"]), reason=example["reason"]
        )
        for example in current_manual(project).examples
    ]


@transaction.atomic
def add_exercise(project: Project, *, kind: str, fields: Fields, label: int, reason: str) -> None:
    item = None
    if kind == Exercise.Kind.CONTROL:
        # Excluded and without slots, it is in no figure, queue or export, and its votes are never counted.
        item = store_item(project, ImportedItem(0, "", fields, "", "", [], None, {}, digest_of(fields)))
        item.slots.all().delete()
        Item.objects.filter(pk=item.pk).update(excluded=True, control=label)
    project.exercises.create(kind=kind, fields=fields, label=label, reason=reason, item=item)
    if kind == Exercise.Kind.PRACTICE:
        mark_items_showing(project, [display.as_written(project.task, fields)])


def import_exercises(project: Project, path: Path, *, name: str, kind: str) -> int:
    """From a file with the task's texts, a label and perhaps a reason. Returns how many were new."""
    task, options = _ungraded(project.task), ReadingOptions(label_is="final")
    with read_items(path, task=task, language=project.language, name=name, options=options) as reading:
        if reading.report.items > _MOST_EXERCISES:
            raise TercetError(f"A file may hold {_MOST_EXERCISES} such pairs at most.")
        records = list(reading)
    known = list(project.exercises.filter(kind=kind).values_list("fields", flat=True))
    before = len(known)
    with transaction.atomic():
        for record in records:
            if not record.given or record.given.label is None:
                raise TercetError(
                    f"{name}, row {record.row}: each pair needs its answer in a label column, and no votes."
                )
            if record.fields not in known:
                known.append(record.fields)
                reason = next(
                    (str(text) for column, text in record.extras.items() if plain(column) in _REASON_COLUMNS),
                    "",
                )
                add_exercise(
                    project, kind=kind, fields=record.fields, label=record.given.label, reason=reason
                )
    return len(known) - before


@transaction.atomic
def remove_exercise(exercise: Exercise) -> None:
    project = exercise.project
    exercise.delete()
    if project.pass_mark and not project.exercises.filter(kind=Exercise.Kind.QUALIFICATION).exists():
        raise TercetError("This is the last qualification pair. Switch the qualification off first.")


def control_scores(project: Project) -> dict[int, tuple[int, int]]:
    """For each member, the controls that they got right, and those that they answered."""
    votes = Vote.objects.filter(item__in=project.exercises.exclude(item=None).values("item")).values_list(
        "voter"
    )
    scores = votes.annotate(right=Count("pk", filter=Q(label=F("item__control"))), seen=Count("pk"))
    return {voter: (right, seen) for voter, right, seen in scores}


def control_flags(project: Project) -> QuerySet[Event]:
    """Review lists no control, so these are shown with the training."""
    flags = Event.objects.filter(kind=Event.Kind.FLAGGED, item__in=project.exercises.values("item"))
    return flags.select_related("by").order_by("pk")


def _ungraded(task: Task) -> Task:
    """The answer to an exercise is a vote's label, and so on a graded task a grade."""
    labels = [label.model_dump(exclude={"side"}) for label in task.labels]
    return Task.model_validate(task.model_dump(include={"name", "fields"}) | {"labels": labels})

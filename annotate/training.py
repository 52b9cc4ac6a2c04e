"""What comes before labelling: consent, the manual, practice and qualification. And the hidden controls."""

import random
from pathlib import Path
from typing import Any, Literal

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet

from annotate.manual import current_manual
from annotate.members import lock_member, release_reservations
from annotate.models import Attempt, Event, Exercise, Item, Member, Project, Vote
from annotate.reading import ReadingOptions, Record, read_items
from annotate.reading.names import plain
from annotate.reading.records import digest_of
from annotate.storing import store_record
from annotate.tasks import Task
from tercet.errors import TercetError

_MOST_EXERCISES = 500
_REASON_COLUMNS = ("reason", "explanation", "dovod", "vysvetlenie", "motivo", "spiegazione")


def barrier(member: Member) -> Literal["consent", "qualification", ""]:
    """The page that a member must get past before any real item is served to them."""
    project = member.project
    if member.exempt or member.sees_votes:
        return ""
    if project.consent and not member.consents.filter(text=project.consent).exists():
        return "consent"
    return "qualification" if project.pass_mark and not member.qualified else ""


def accept_consent(member: Member) -> None:
    member.consents.get_or_create(text=member.project.consent)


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
def start_attempt(member: Member) -> None:
    member = lock_member(member)
    last = member.attempts.order_by("pk").last()
    if member.qualified is None and (not last or last.finished):
        questions = list(
            member.project.exercises.filter(kind=Exercise.Kind.QUALIFICATION).values_list("fields", "label")
        )
        random.shuffle(questions)
        member.attempts.create(questions=questions)


@transaction.atomic
def answer_question(member: Member, *, attempt: int, number: int, label: int) -> None:
    """Only the next question of the try can be answered, so a repeated request changes nothing."""
    member = lock_member(member)
    found = member.attempts.filter(pk=attempt).first()
    if not found or found.finished or number != len(found.answers):
        return
    found.answers.append(label)
    found.save(update_fields=["answers"])
    if found.finished and not member.qualified:
        if 100 * found.right >= member.project.pass_mark * len(found.questions):
            Member.objects.filter(pk=member.pk).update(qualified=True)
        elif member.attempts.count() >= member.project.tries:
            Member.objects.filter(pk=member.pk).update(qualified=False)


@transaction.atomic
def set_training(project: Project, *, pass_mark: int, tries: int, control_rate: int, consent: str) -> None:
    for wanted, kind in ((pass_mark, Exercise.Kind.QUALIFICATION), (control_rate, Exercise.Kind.CONTROL)):
        if wanted and not project.exercises.filter(kind=kind).exists():
            raise TercetError(f"Add some {kind} pairs first.")
    if pass_mark and not project.pass_mark:
        # Those who are labelling already are not sent back to the start.
        project.members.exclude(assignments=None).filter(qualified=None).update(qualified=True)
    tried = project.members.annotate(tried=Count("attempts")).filter(qualified=False, tried__lt=tries)
    Member.objects.filter(pk__in=list(tried.values_list("pk", flat=True))).update(qualified=None)
    project.pass_mark, project.tries, project.control_rate, project.consent = (
        pass_mark,
        tries,
        control_rate,
        consent,
    )
    project.save(update_fields=["pass_mark", "tries", "control_rate", "consent"])
    for member in project.members.exclude(role=""):
        if barrier(member):
            release_reservations(member)


@transaction.atomic
def add_exercise(project: Project, *, kind: str, fields: dict[str, Any], label: int, reason: str) -> None:
    item = None
    if kind == Exercise.Kind.CONTROL:
        # Excluded and without slots, it is in no figure, queue or export, and its votes are never counted.
        item = store_record(project, Record(0, "", fields, "", "", [], None, {}, digest_of(fields)))
        item.slots.all().delete()
        Item.objects.filter(pk=item.pk).update(excluded=True, control=label)
    project.exercises.create(kind=kind, fields=fields, label=label, reason=reason, item=item)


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


def open_attempt(member: Member) -> Attempt | None:
    last = member.attempts.order_by("pk").last()
    return last if last and not last.finished else None


def _ungraded(task: Task) -> Task:
    """The answer to an exercise is a vote's label, and so on a graded task a grade."""
    labels = [label.model_dump(exclude={"side"}) for label in task.labels]
    return Task.model_validate(task.model_dump(include={"name", "fields"}) | {"labels": labels})

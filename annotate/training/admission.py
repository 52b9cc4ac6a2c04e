"""What comes before labelling: consent and the qualification."""

import random
from typing import Literal

from django.db import transaction
from django.db.models import Count

from annotate.activity import record
from annotate.models import Attempt, Exercise, Member, Project
from annotate.people.members import lock_member, release_reservations
from tercet.errors import TercetError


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


@transaction.atomic
def start_attempt(member: Member) -> None:
    member = lock_member(member)
    if member.qualified is not None or open_attempt(member):
        return
    exercises = member.project.exercises.filter(kind=Exercise.Kind.QUALIFICATION)
    questions = [[exercise.fields, exercise.label] for exercise in exercises]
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
def set_training(
    project: Project, *, pass_mark: int, tries: int, control_rate: int, consent: str, by: Member | None = None
) -> None:
    for wanted, kind in ((pass_mark, Exercise.Kind.QUALIFICATION), (control_rate, Exercise.Kind.CONTROL)):
        if wanted and not project.exercises.filter(kind=kind).exists():
            raise TercetError(f"Add some {kind} pairs first.")
    if pass_mark and not project.pass_mark:
        # Those who are labelling already are not sent back to the start.
        project.members.exclude(assignments=None).filter(qualified=None).update(qualified=True)
    # Those who had used up their tries get the ones that are added.
    tried = project.members.annotate(tried=Count("attempts")).filter(qualified=False, tried__lt=tries)
    Member.objects.filter(pk__in=list(tried.values_list("pk", flat=True))).update(qualified=None)
    project.pass_mark = pass_mark
    project.tries = tries
    project.control_rate = control_rate
    project.consent = consent
    project.save(update_fields=["pass_mark", "tries", "control_rate", "consent"])
    for member in project.members.exclude(role=""):
        if barrier(member):
            release_reservations(member)
    record(by, "Training: The settings are saved.")


def let_in(member: Member, *, by: Member) -> None:
    """Count someone as qualified, whatever their tries gave."""
    Member.objects.filter(pk=member.pk).update(qualified=True)
    record(by, "Let in without the qualification", about=member)


def open_attempt(member: Member) -> Attempt | None:
    last = member.attempts.order_by("pk").last()
    return last if last and not last.finished else None

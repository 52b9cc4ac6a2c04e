"""The lead's page for consent, practice, qualification and controls."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate import display
from annotate.forms.training import ExerciseFileForm, ExerciseForm, TrainingForm
from annotate.items.examples import count_examples, describe_marked
from annotate.items.uploads import uploaded
from annotate.models import Consent, Exercise, Member, Project
from annotate.training import admission, exercises
from annotate.views.access import for_leads
from tercet.base.text import counted
from tercet.errors import TercetError


class _ExerciseRow(NamedTuple):
    exercise: Exercise
    lines: list[display.Line]
    choice: display.Choice


class _VolunteerRow(NamedTuple):
    person: Member
    controls: exercises.ControlScore | None
    consent: Consent | None  # to the text as it stands now


@for_leads
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    stored = {name: getattr(project, name) for name in TrainingForm.base_fields}
    settings = TrainingForm(_posted(request, "settings"), initial=stored)
    files = request.FILES if "upload" in request.POST else None
    file = ExerciseFileForm(_posted(request, "upload"), files, prefix="file")
    pair = ExerciseForm(_posted(request, "add"), task=project.task)
    examples_before = count_examples(project)
    done = ""
    if settings.is_valid():
        with settings.showing_refusals():
            admission.set_training(project, by=member, **settings.cleaned_data)
            done = "The settings are saved."
    if file.is_valid():
        with file.showing_refusals(), uploaded(project, file.cleaned_data["file"]) as upload:
            kind = file.cleaned_data["kind"]
            added = exercises.import_exercises(project, upload.path, name=upload.name, kind=kind, by=member)
            done = f"Added {counted(added, 'pair')}."
    if pair.is_valid():
        with pair.showing_refusals():
            exercises.add_exercise(
                project,
                kind=pair.cleaned_data["kind"],
                fields=display.from_written(project.task, pair.texts()),
                label=pair.cleaned_data["label"],
                reason=pair.cleaned_data["reason"],
                by=member,
            )
            done = "The pair is added."
    if done:
        messages.success(request, done)
        marked = count_examples(project) - examples_before
        if marked:
            messages.info(request, describe_marked(marked))
        return redirect(request.path)
    context = {
        "flags": list(exercises.control_flags(project)),
        "settings": settings,
        "file": file,
        "pair": pair,
        "exercises": _exercise_rows(project),
        "people": _volunteer_rows(project),
    }
    return render(request, "annotate/training.html", context)


@for_leads
@require_POST
def remove(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    try:
        exercises.remove_exercise(get_object_or_404(member.project.exercises, pk=pk), by=member)
    except TercetError as error:
        messages.error(request, str(error))
    return redirect("training", member.project.slug)


@for_leads
@require_POST
def let_in(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = get_object_or_404(member.project.members, pk=pk)
    admission.let_in(person, by=member)
    return redirect("training", member.project.slug)


def _posted(request: HttpRequest, button: str) -> QueryDict | None:
    """The page has three forms, and the name of the button tells which one was sent."""
    return request.POST if button in request.POST else None


def _exercise_rows(project: Project) -> list[_ExerciseRow]:
    choices = display.choices(project.task)
    return [
        _ExerciseRow(exercise, display.lines(project.task, exercise.fields), choices[exercise.label])
        for exercise in project.exercises.order_by("-kind", "pk")
    ]


def _volunteer_rows(project: Project) -> list[_VolunteerRow]:
    scores = exercises.control_scores(project)
    people = project.members.exclude(user=None).prefetch_related("attempts", "consents").order_by("pk")
    rows = []
    for person in people:
        if person.sees_votes:
            continue
        current = [consent for consent in person.consents.all() if consent.text == project.consent]
        rows.append(_VolunteerRow(person, scores.get(person.pk), current[0] if current else None))
    return rows

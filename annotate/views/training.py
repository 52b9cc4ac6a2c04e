"""The lead's page for consent, practice, qualification and controls."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate import display
from annotate.activity import record
from annotate.forms.training import ExerciseFileForm, ExerciseForm, TrainingForm
from annotate.items.examples import count_examples, describe_marked
from annotate.items.uploads import uploaded
from annotate.models import Member
from annotate.training import admission, exercises
from annotate.views.access import for_leads
from tercet.base.text import counted
from tercet.errors import TercetError


@for_leads
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    project, task = member.project, member.project.task

    def posted(name: str) -> Any:
        return request.POST if name in request.POST else None

    settings = TrainingForm(
        posted("settings"), initial={name: getattr(project, name) for name in TrainingForm.base_fields}
    )
    file = ExerciseFileForm(posted("upload"), request.FILES if posted("upload") else None, prefix="file")
    pair = ExerciseForm(posted("add"), task=task)
    examples_before = count_examples(project)
    done = ""
    if settings.is_valid():
        with settings.showing_refusals():
            admission.set_training(project, **settings.cleaned_data)
            done = "The settings are saved."
    if file.is_valid():
        with file.showing_refusals(), uploaded(project, file.cleaned_data["file"]) as upload:
            added = exercises.import_exercises(
                project, upload.path, name=upload.name, kind=file.cleaned_data["kind"]
            )
            done = f"Added {counted(added, 'pair')}."
    if pair.is_valid():
        with pair.showing_refusals():
            details = {name: pair.cleaned_data[name] for name in ("kind", "label", "reason")}
            exercises.add_exercise(project, fields=display.from_written(task, pair.texts()), **details)
            done = "The pair is added."
    if done:
        record(member, f"Training: {done}")
        messages.success(request, done)
        if marked := count_examples(project) - examples_before:
            messages.info(request, describe_marked(marked))
        return redirect(request.path)
    scores, choices = exercises.control_scores(project), display.choices(task)
    people = project.members.exclude(user=None).prefetch_related("attempts", "consents").order_by("pk")
    flags = list(exercises.control_flags(project))
    context = {
        "flags": flags,
        "settings": settings,
        "file": file,
        "pair": pair,
        "exercises": [
            (e, display.lines(task, e.fields), choices[e.label])
            for e in project.exercises.order_by("-kind", "pk")
        ],
        "people": [
            (
                person,
                scores.get(person.pk),
                next((c for c in person.consents.all() if c.text == project.consent), None),
            )
            for person in people
            if not person.sees_votes
        ],
    }
    return render(request, "annotate/training.html", context)


@for_leads
@require_POST
def remove(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    try:
        exercises.remove_exercise(get_object_or_404(member.project.exercises, pk=pk))
        record(member, "Training: A pair is removed.")
    except TercetError as error:
        messages.error(request, str(error))
    return redirect("training", member.project.slug)


@for_leads
@require_POST
def let_in(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = get_object_or_404(member.project.members, pk=pk)
    Member.objects.filter(pk=pk).update(qualified=True)
    record(member, "Let in without the qualification", about=person)
    return redirect("training", member.project.slug)

"""A volunteer's consent, practice and qualification."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate import display
from annotate.models import Exercise, Member
from annotate.training import admission
from annotate.training.exercises import practice_round
from annotate.training.rendering import render_markdown
from annotate.views.access import for_members
from tercet.base.text import number_in


@for_members
def consent(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    # The text is sent back, so that nobody accepts one that changed while they were reading.
    if request.method == "POST" and request.POST.get("text", "").replace("\r\n", "\n") == project.consent:
        admission.accept_consent(member)
    if admission.barrier(member) != "consent":
        return redirect("label", project.slug)
    return render(request, "annotate/consent.html", {"text": render_markdown(project.consent)})


@for_members
def practice(request: HttpRequest, member: Member) -> HttpResponse:
    """Nothing is stored: the address holds the exercise's number and the answer."""
    project = member.project
    exercises = practice_round(project)
    number = number_in(request.GET.get("number"))
    if number >= len(exercises):
        return redirect("label", project.slug)
    exercise = exercises[number]
    choices = display.choices(project.task)
    answer = project.task.find_label(request.GET.get("label", ""))
    context = {
        "number": number,
        "total": len(exercises),
        "lines": display.lines(project.task, exercise.fields),
        "choices": choices,
        "answer": None if answer is None else choices[answer],
        "right": choices[exercise.label],
        "reason": exercise.reason,
    }
    return render(request, "annotate/practice.html", context)


@for_members
def qualification(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = request.POST
    if not project.pass_mark or admission.barrier(member) == "consent":
        return redirect("label", project.slug)
    if request.method == "POST":
        label = project.task.find_label(form.get("label", ""))
        if label is None:
            admission.start_attempt(member)
        else:
            admission.answer_question(
                member,
                attempt=number_in(form.get("attempt")),
                number=number_in(form.get("number")),
                label=label,
            )
        return redirect(request.path)
    if attempt := admission.open_attempt(member):
        number = len(attempt.answers)
        fields, _right_label = attempt.questions[number]
        context = {
            "attempt": attempt.pk,
            "number": number,
            "total": len(attempt.questions),
            "lines": display.lines(project.task, fields),
            "choices": display.choices(project.task),
        }
        return render(request, "annotate/question.html", context)
    attempts = list(member.attempts.order_by("pk"))
    context = {
        "last": attempts[-1] if attempts else None,
        "questions": project.exercises.filter(kind=Exercise.Kind.QUALIFICATION).count(),
        "tries_left": max(project.tries - len(attempts), 1),
    }
    return render(request, "annotate/qualification.html", context)

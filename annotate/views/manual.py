"""Reading and editing the manual."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate import display
from annotate.forms.manual import ExampleForms, ManualTextForm
from annotate.forms.pairs import PairForm
from annotate.items.examples import count_examples, describe_marked
from annotate.models import Member
from annotate.training.admission import barrier
from annotate.training.manual import current_manual, mark_read, save_manual
from annotate.training.rendering import render_markdown
from annotate.views.access import for_leads, for_members
from tercet.base.text import number_in


class _ShownExample(NamedTuple):
    lines: list[display.Line]
    choice: display.Choice
    reason: str


@for_members
def read_manual(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        mark_read(member, version=number_in(request.POST.get("version")))
        then = request.POST.get("then")
        return redirect(then if then in ("practice", "write") else "label", project.slug)
    manual = current_manual(project)
    choices = display.choices(project.task)
    by_name = {choice.name: choice for choice in choices}
    examples = []
    for example in manual.examples:
        lines = display.lines(project.task, example["fields"])
        examples.append(_ShownExample(lines, by_name[example["label"]], example["reason"]))
    context = {
        "manual": manual,
        "must_qualify": barrier(member) == "qualification",
        "changed": member.manual_read is not None and member.manual_read < manual.number,
        "text": render_markdown(manual.text),
        "choices": choices,
        "examples": examples,
    }
    template = "annotate/_manual.html" if "part" in request.GET else "annotate/manual.html"
    return render(request, template, context)


@for_leads
def edit_manual(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    manual = current_manual(project)
    form = ManualTextForm(request.POST or None, initial={"text": manual.text, "based_on": manual.number})
    initial = [example | PairForm.initial_for(example["fields"]) for example in manual.examples]
    # A posted form is read by itself: compared with stored examples, an unchanged new row would be dropped.
    examples = ExampleForms(
        request.POST or None, initial=None if request.POST else initial, form_kwargs={"task": project.task}
    )
    if form.is_valid() and examples.is_valid():
        kept = [example.example() for example in examples if example.is_kept()]
        with form.showing_refusals("text"):
            examples_before = count_examples(project)
            saved = save_manual(project, examples=kept, by=member, **form.cleaned_data)
            messages.success(request, f"The manual is saved as version {saved.number}.")
            marked = count_examples(project) - examples_before
            if marked:
                messages.info(request, describe_marked(marked))
            return redirect("edit-manual" if "more" in request.POST else "manual", project.slug)
        form.data = {**request.POST.dict(), "based_on": manual.number}
    return render(request, "annotate/edit_manual.html", {"form": form, "examples": examples})

"""A project's prompts, and writing one."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.models import Item, Member
from annotate.tasks import Prompt
from annotate.views.access import for_leads
from evaluation.forms.prompts import PromptForm, filled_from
from evaluation.prompts.storing import project_prompts, save_prompt


class _Preview(NamedTuple):
    """A prompt as a model would read it."""

    text: str
    choices: list[str]


@for_leads
def prompts(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    known = project_prompts(project)
    item = Item.of(project).order_by("number").first()

    def previewed(prompt: Prompt) -> _Preview:
        stem = prompt.stem(item.fields) if item else prompt.template
        choices = [prompt.choices[label_name] for label_name in project.task.judged.label_names]
        return _Preview(prompt.description + stem, choices)

    origin = request.GET.get("from", "")
    initial = filled_from(known[origin], name=origin, project=project) if origin in known else {}
    form = PromptForm(request.POST or None, project=project, initial=initial)
    preview = None
    if form.is_valid():
        with form.showing_refusals():
            written = form.prompt()
            preview = previewed(written)
            if "save" in request.POST:
                save_prompt(project, form.cleaned_data["name"].lower(), written, by=member)
                messages.success(request, "The prompt is saved.")
                return redirect("prompts", project.slug)
    listed = [(name, previewed(prompt)) for name, prompt in known.items()]
    return render(request, "evaluation/prompts.html", {"form": form, "preview": preview, "prompts": listed})

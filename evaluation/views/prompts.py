"""A project's prompts, and writing one."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.activity import record
from annotate.models import Item, Member, Project
from annotate.tasks import Prompt
from annotate.views.access import for_leads
from evaluation.forms.prompts import PromptForm
from evaluation.prompts.storing import project_prompts, save_prompt


@for_leads
def prompts(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    known = project_prompts(project)
    item = Item.of(project).order_by("number").first()

    def shown(prompt: Prompt) -> dict[str, Any]:
        text = prompt.description + (prompt.stem(item.fields) if item else prompt.template)
        return {"text": text, "choices": [prompt.choices[name] for name in project.task.judged.label_names]}

    form = PromptForm(
        request.POST or None, project=project, initial=_initial(project, known, request.GET.get("from", ""))
    )
    preview = None
    if form.is_valid():
        with form.showing_refusals():
            preview = shown(prompt := form.prompt())
            if "save" in request.POST:
                save_prompt(project, form.cleaned_data["name"].lower(), prompt)
                record(member, f"Saved the prompt {form.cleaned_data['name'].lower()}")
                messages.success(request, "The prompt is saved.")
                return redirect("prompts", project.slug)
    listed = [(name, shown(prompt)) for name, prompt in known.items()]
    return render(request, "evaluation/prompts.html", {"form": form, "preview": preview, "prompts": listed})


def _initial(project: Project, known: dict[str, Prompt], name: str) -> dict[str, Any]:
    if not (prompt := known.get(name)):
        return {}
    choices = {
        f"choice_{place}": prompt.choices[label]
        for place, label in enumerate(project.task.judged.label_names)
    }
    own = "" if name in project.task.prompts else name
    return prompt.model_dump() | choices | {"name": own, "description": prompt.description.strip()}

"""A project's prompts, and writing one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.activity import record
from annotate.models import Item, Member, Project
from annotate.tasks import Prompt
from annotate.views.access import for_leads
from evaluation.prompts.assembling import RULES
from evaluation.prompts.storing import checked_prompt, project_prompts, save_prompt
from tercet.base.forms import Form, TextField


class _PromptForm(Form):
    name = forms.CharField(help_text="Saving under the name of one of your own replaces it.", max_length=40)
    description = TextField(
        help_text="Stands once at the top, with an empty line after it.", required=False, max_length=9000
    )
    template = TextField(rows=4, max_length=10_000)

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._project = project
        fields = ", ".join(f"{{{{{field.name}}}}}" for field in project.task.judged.fields)
        self.fields[
            "template"
        ].help_text = f"Must hold {fields}. A space and then each continuation follow it."
        for place, label in enumerate(project.task.judged.labels):
            self.fields[f"choice_{place}"] = forms.CharField(
                label=f"Continuation for {label.heading}", max_length=500
            )
        self.fields["rule"] = forms.ChoiceField(
            label="The answer is the choice with the", choices=list(RULES.items())
        )

    def prompt(self) -> Prompt:
        data, names = self.cleaned_data, self._project.task.judged.label_names
        return checked_prompt(
            self._project,
            description=data["description"] and data["description"] + "\n\n",
            template=data["template"],
            choices={name: data[f"choice_{place}"] for place, name in enumerate(names)},
            rule=data["rule"],
        )


@for_leads
def prompts(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    known = project_prompts(project)
    item = Item.of(project).order_by("number").first()

    def shown(prompt: Prompt) -> dict[str, Any]:
        text = prompt.description + (prompt.stem(item.fields) if item else prompt.template)
        return {"text": text, "choices": [prompt.choices[name] for name in project.task.judged.label_names]}

    form = _PromptForm(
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

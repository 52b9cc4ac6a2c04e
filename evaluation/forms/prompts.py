"""Writing a prompt."""

from typing import Any

from django import forms

from annotate.models import Project
from annotate.tasks import Prompt
from evaluation.prompts.assembling import RULES
from evaluation.prompts.storing import checked_prompt
from tercet.base.forms import Form, TextField


class PromptForm(Form):
    name = forms.CharField(help_text="Saving under the name of one of your own replaces it.", max_length=40)
    description = TextField(
        help_text="Stands once at the top, with an empty line after it.", required=False, max_length=9000
    )
    template = TextField(rows=4, max_length=10_000)

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._project = project
        task = project.task.judged
        placeholders = ", ".join("{{" + field.name + "}}" for field in task.fields)
        template = self.fields["template"]
        template.help_text = f"Must hold {placeholders}. A space and then each continuation follow it."
        for label, definition in enumerate(task.labels):
            self.fields[f"choice_{label}"] = forms.CharField(
                label=f"Continuation for {definition.heading}", max_length=500
            )
        self.fields["rule"] = forms.ChoiceField(
            label="The answer is the choice with the", choices=list(RULES.items())
        )

    def prompt(self) -> Prompt:
        data = self.cleaned_data
        label_names = self._project.task.judged.label_names
        return checked_prompt(
            self._project,
            description=f"{data['description']}\n\n" if data["description"] else "",
            template=data["template"],
            choices={label_name: data[f"choice_{label}"] for label, label_name in enumerate(label_names)},
            rule=data["rule"],
        )


def filled_from(prompt: Prompt, *, name: str, project: Project) -> dict[str, str]:
    """The form's initial values, for a prompt that starts from this one."""
    initial = {
        "name": "" if name in project.task.prompts else name,  # the task's own cannot be replaced
        "description": prompt.description.strip(),
        "template": prompt.template,
        "rule": prompt.rule,
    }
    for label, label_name in enumerate(project.task.judged.label_names):
        initial[f"choice_{label}"] = prompt.choices[label_name]
    return initial

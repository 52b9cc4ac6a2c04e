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

"""The manual's text and examples."""

from typing import Any

from django import forms

from annotate.forms.pairs import PairForm
from annotate.tasks import Task
from tercet.base.forms import Form, TextField


class ManualTextForm(Form):
    based_on = forms.IntegerField(widget=forms.HiddenInput, required=False)
    text = TextField(
        rows=16,
        help_text="Markdown: **bold**, ## Heading, - list. The labels are listed for you.",
        required=False,
    )


class ExampleForm(PairForm):
    def __init__(self, *args: Any, task: Task, **kwargs: Any) -> None:
        super().__init__(*args, task=task, **kwargs)
        self.fields["label"] = forms.ChoiceField(
            choices=[("", "Choose…"), *((c.name, c.heading) for c in task.labels)]
        )
        self.fields["reason"] = TextField(rows=2, max_length=2000)

    def example(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {"fields": self.texts(), "label": data["label"], "reason": data["reason"]}


ExampleForms = forms.formset_factory(
    ExampleForm, extra=1, can_delete=True, can_delete_extra=False, max_num=100
)

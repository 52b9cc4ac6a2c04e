"""The manual's text and examples."""

from typing import Any

from django import forms

from annotate.forms.pairs import PairForm
from annotate.tasks import Task
from annotate.training.manual import ManualExample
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
        labels = [(label.name, label.heading) for label in task.labels]
        self.fields["label"] = forms.ChoiceField(choices=[("", "Choose…"), *labels])
        self.fields["reason"] = TextField(rows=2, max_length=2000)

    def is_kept(self) -> bool:
        """Whether it is neither an empty spare form nor ticked for removal."""
        return bool(self.cleaned_data) and not self.cleaned_data.get("DELETE")

    def example(self) -> ManualExample:
        data = self.cleaned_data
        return ManualExample(fields=self.texts(), label=data["label"], reason=data["reason"])


ExampleForms = forms.formset_factory(
    ExampleForm, extra=1, can_delete=True, can_delete_extra=False, max_num=100
)

"""The training's settings and pairs."""

from typing import Any

from django import forms

from annotate.forms.pairs import PairForm
from annotate.models import Exercise
from annotate.tasks import Task
from tercet.base.forms import Form, TextField


class TrainingForm(Form):
    consent = TextField(
        label="Consent text",
        help_text="Markdown. Volunteers accept it first, and again if it changes.",
        required=False,
        max_length=20_000,
    )
    pass_mark = forms.IntegerField(
        label="Pass mark, %", help_text="0 means no qualification.", min_value=0, max_value=100
    )
    tries = forms.IntegerField(min_value=1, max_value=20)
    control_rate = forms.IntegerField(
        label="Hidden controls, % of pairs",
        help_text="Each person gets each control once.",
        min_value=0,
        max_value=50,
    )


class ExerciseFileForm(Form):
    kind = forms.ChoiceField(label="Use for", choices=Exercise.Kind.choices)
    file = forms.FileField(help_text="With the task's texts, a label column and perhaps a reason column.")


class ExerciseForm(PairForm):
    def __init__(self, *args: Any, task: Task, **kwargs: Any) -> None:
        super().__init__(*args, task=task, **kwargs)
        headings = [label.heading for label in task.labels]
        self.fields["label"] = forms.TypedChoiceField(coerce=int, choices=list(enumerate(headings)))
        self.fields["reason"] = TextField(
            help_text="Shown in practice.", rows=2, required=False, max_length=2000
        )
        self.fields["kind"] = forms.ChoiceField(label="Use for", choices=Exercise.Kind.choices)

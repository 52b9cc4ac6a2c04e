"""A reviewer's actions."""

from django import forms

from annotate.forms.pairs import PairForm
from annotate.tasks import Task
from tercet.base.forms import Form
from tercet.errors import TercetError


class ActionForm(Form):
    seen = forms.CharField(required=False)
    action = forms.CharField()
    label = forms.CharField(required=False)
    reason = forms.CharField(required=False, max_length=2000)

    def chosen_label(self, task: Task) -> int:
        label = task.find_label(self.cleaned_data["label"])
        if label is None:
            raise TercetError("Choose a label first.")
        return label


class CorrectionForm(PairForm):
    seen = forms.CharField(required=False, widget=forms.HiddenInput)
    reason = forms.CharField(required=False, max_length=2000)

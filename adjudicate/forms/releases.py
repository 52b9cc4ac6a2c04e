"""The splits of a new release."""

from django import forms

from adjudicate.splits import EXAMPLE
from tercet.base.forms import Form


class ReleaseForm(Form):
    splits = forms.CharField(
        help_text=f"Such as {EXAMPLE}, for items that have no split. Left empty, the last release's shares are "
        "used; with none, such items are test. A model can be given examples only from a train split. You see "
        "the split before it is fixed.",
        required=False,
        max_length=300,
    )
    seed = forms.IntegerField(min_value=0, max_value=10**9, required=False)

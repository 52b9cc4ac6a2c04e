"""A writer's new premises."""

from django import forms
from django.utils.translation import gettext_lazy

from annotate.forms.pairs import PairForm
from tercet.base.forms import Form


def _source_field(*, required: bool) -> forms.CharField:
    return forms.CharField(
        label=gettext_lazy("Source"),
        help_text=gettext_lazy("Such as News or Pictures. Those who label never see it."),
        max_length=200,
        required=required,
        widget=forms.TextInput({"list": "sources"}),
    )


class PremiseForm(PairForm):
    source = _source_field(required=True)
    picture = forms.FileField(
        label=gettext_lazy("Picture, if you describe one"),
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
    )


class PremiseFileForm(Form):
    file = forms.FileField(label=gettext_lazy("File"))
    source = _source_field(required=False)

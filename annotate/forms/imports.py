"""Uploading a file of items."""

from django import forms

from annotate.reading.formats import ENDINGS
from tercet.base.forms import Form


class UploadForm(Form):
    file = forms.FileField(widget=forms.FileInput({"accept": ",".join([*ENDINGS, ".gz"])}))

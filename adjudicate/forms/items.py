"""Narrowing the list of items."""

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from adjudicate.items.searching import STATUSES, find_items
from annotate.models import Item, Project
from tercet.base.forms import Form

_SOURCES_OFFERED = 300


class FilterForm(Form):
    q = forms.CharField(label="Text or id", required=False, max_length=300, widget=forms.SearchInput)
    status = forms.ChoiceField(
        choices=[("", "Any"), *((status, status.capitalize()) for status in STATUSES)],
        required=False,
    )
    label = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    source = forms.CharField(required=False)
    voter = forms.IntegerField(widget=forms.HiddenInput, required=False, min_value=0, max_value=2**62)

    def __init__(self, data: QueryDict, *, project: Project) -> None:
        super().__init__(data)
        self._ids = data.getlist("id")
        with_source = Item.of(project).exclude(source="")
        sources = with_source.values_list("source", flat=True).order_by("source").distinct()
        source_choices = [(source, source) for source in sources[:_SOURCES_OFFERED]]
        self.fields["source"].widget = forms.Select(choices=[("", "Any"), *source_choices])
        headings = [label.heading for label in project.task.judged.labels]
        self.offer("label", [("", "Any"), *enumerate(headings)])

    def narrow(self, project: Project) -> QuerySet[Item]:
        if not self.is_valid():
            return Item.objects.none()
        return find_items(project, ids=self._ids, **self.cleaned_data)

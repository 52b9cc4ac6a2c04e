"""The list of probing sets, and making one."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.activity import record
from annotate.views.access import for_any_lead, user_of
from evaluation.models import ProbeSet
from evaluation.probe_sets.storing import start_set
from evaluation.probing.tasks import DEFAULT_MAX_ROWS, DEFAULT_PARSER, DEFAULT_VOCABULARY, FEWEST_ROWS
from tercet.base.forms import FilesField, Form


class _SetForm(Form):
    title = forms.CharField(max_length=120)
    kind = forms.ChoiceField(
        label="The files are",
        widget=forms.RadioSelect,
        initial="corpus",
        choices=[
            ("corpus", "A corpus to build the tasks from: CoNLL-U, or one text a line"),
            ("tasks", "Ready-made task files: split, class, text and perhaps an id"),
        ],
    )
    uploads = FilesField(label="Files", help_text="One or several, gzipped or not.")
    seed = forms.IntegerField(initial=0, min_value=0, max_value=10**9)
    max_rows = forms.IntegerField(
        label="Rows a task, at most", initial=DEFAULT_MAX_ROWS, min_value=FEWEST_ROWS, max_value=10**9
    )
    vocabulary = forms.CharField(
        initial=DEFAULT_VOCABULARY,
        help_text="WC's target words are whole entries of this model's vocabulary, which is fetched from the Hub.",
        max_length=200,
    )
    parser = forms.CharField(
        initial=DEFAULT_PARSER, help_text="The spaCy model that parses plain text.", max_length=50
    )
    language = forms.CharField(
        help_text="A code such as sk or en, to read a file that is not in Unicode.",
        max_length=20,
        required=False,
    )
    building = ("seed", "max_rows", "vocabulary", "parser", "language")

    def build(self) -> dict[str, Any] | None:
        data = self.cleaned_data
        return {name: data[name] for name in self.building} if data["kind"] == "corpus" else None


@for_any_lead
def sets(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = _SetForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with form.showing_refusals():
            title, files = form.cleaned_data["title"], form.cleaned_data["uploads"]
            probe_set = start_set(user, title=title, files=files, build=form.build())
            record(user, f"Made the probing set {title}")
            return redirect("probe-set", probe_set.pk)
    context = {"form": form, "sets": ProbeSet.of(user).order_by("-pk")}
    return render(request, "evaluation/probing/sets.html", context)

"""Choosing an export, and the lead's texts for its card."""

from typing import Any

from django import forms

from adjudicate.models import Release
from annotate.models import Project
from tercet.base.forms import Form, TextField


class ExportForm(Form):
    release = forms.TypedChoiceField(label="From", coerce=int, empty_value=None, required=False)
    format = forms.ChoiceField(
        widget=forms.RadioSelect,
        initial="gold",
        choices=[
            ("gold", "Gold file: finished items with their labels"),
            ("votes", "Votes: one row each, under pseudonyms"),
            ("hf", "Hugging Face dataset, with its card"),
            ("lm-eval", "Tasks for lm-evaluation-harness"),
        ],
    )
    ending = forms.ChoiceField(
        label="File type",
        help_text="For the gold file and the votes. The other two come as a .zip.",
        choices=[(".csv", "CSV"), (".xlsx", "Excel"), (".jsonl", "JSON Lines"), (".parquet", "Parquet")],
    )
    only_gold = forms.BooleanField(label="Only gold items", required=False)
    rulings = forms.BooleanField(label="Let reviewers' rulings replace verdicts", required=False)
    exact = forms.BooleanField(
        label="Exact CSV",
        help_text="No apostrophe before a text that a spreadsheet would run as a formula.",
        required=False,
    )

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        releases = [
            (release.number, f"Release {release.number}") for release in Release.of(project).reverse()
        ]
        self.offer("release", [("", "The project as it is now"), *releases])


class CardForm(Form):
    purpose = TextField(help_text="What the set is for, and where its texts come from.", required=False)
    annotators = TextField(
        label="Who the annotators are",
        help_text="Their background, training and pay, without names.",
        required=False,
    )
    personal = TextField(
        label="Personal information", help_text="Whether the texts hold any.", required=False
    )
    licence = forms.CharField(
        help_text="The Hub's identifier, such as cc-by-4.0, mit or other.", required=False
    )

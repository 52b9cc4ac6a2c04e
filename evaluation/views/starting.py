"""The forms that start a run."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from adjudicate.entries import DEFAULT_SPLIT
from adjudicate.models import Release
from adjudicate.releases import split_sizes
from annotate.models import Member
from annotate.reading import ReadError, ReadingOptions
from annotate.uploads import save_upload
from annotate.views.access import for_leads
from evaluation.models import Run
from evaluation.prompting import DEFAULT_SEED, RULES
from evaluation.prompts import default_prompt, project_prompts
from evaluation.runs import (
    COMMONEST,
    MAX_SHOTS,
    ModelSettings,
    set_going,
    start_model_run,
    start_predictions_run,
)
from evaluation.scorers import DTYPES
from tercet.forms import Form


class _SplitForm(Form):
    split = forms.ChoiceField(initial=DEFAULT_SPLIT)

    def __init__(self, *args: Any, release: Release) -> None:
        super().__init__(*args)
        self.offer(
            "split", [(split, f"{split} ({size:,} items)") for split, size in split_sizes(release).items()]
        )


class _RunForm(_SplitForm):
    model = forms.CharField(
        help_text="A language model or an NLI classifier on the Hugging Face Hub, such as HuggingFaceTB/SmolLM2-135M. "
        f"Type {COMMONEST} for the baseline that always gives the commonest label.",
        max_length=200,
    )
    prompt = forms.ChoiceField(help_text="Classifiers use none.", required=False)
    shots = forms.IntegerField(
        help_text="Examples from the train split.", initial=0, min_value=0, max_value=MAX_SHOTS
    )
    sampler = forms.ChoiceField(
        label="Which shots",
        choices=[("first", "The first of the train split (fastest)"), ("random", "Drawn for each item")],
    )
    seed = forms.IntegerField(initial=DEFAULT_SEED, min_value=0, max_value=10**9)
    rule = forms.ChoiceField(
        label="The answer is the choice with the",
        choices=[("", "prompt's own rule"), *RULES.items()],
        required=False,
    )
    chat = forms.BooleanField(label="Use the model's chat template", required=False)
    limit = forms.IntegerField(
        label="Only the first items", help_text="For a quick try.", min_value=1, required=False
    )
    dtype = forms.ChoiceField(
        label="Precision",
        choices=[("", "float32 on a CPU, bfloat16 on a GPU"), *((d, d) for d in DTYPES)],
        required=False,
    )
    device = forms.CharField(
        help_text="Such as cpu or cuda:1. The best one if empty.", max_length=20, required=False
    )
    label_map = forms.CharField(
        label="Map a classifier's labels",
        help_text="Items whose label it cannot say are left out, unless you write Other=Neutral, say. "
        "Its own classes map likewise: LABEL_0=Entailment, LABEL_1=Neutral.",
        max_length=500,
        required=False,
    )
    main = ("model", "split", "prompt", "shots")
    field_order = main

    def __init__(self, *args: Any, release: Release) -> None:
        super().__init__(*args, release=release)
        self.offer("prompt", [(name, name) for name in project_prompts(release.project)])
        self.fields["prompt"].initial = default_prompt(release.project)

    def clean_label_map(self) -> dict[str, str]:
        pairs = [part.partition("=") for part in self.cleaned_data["label_map"].split(",") if part.strip()]
        if not all(name.strip() and label.strip() for name, _, label in pairs):
            raise forms.ValidationError("Write each as FROM=TO, with commas between them.")
        return {name.strip(): label.strip() for name, _, label in pairs}


class _PredictionsForm(_SplitForm):
    file = forms.FileField(
        help_text="Any file type that Import reads, with the columns id and label (or prediction)."
    )
    name = forms.CharField(
        help_text="For the leaderboard. The file's name if empty.", max_length=100, required=False
    )
    column = forms.CharField(
        label="Column to score", help_text="Needed only if you are asked for it.", required=False
    )
    sheet = forms.CharField(help_text="Needed only for a workbook with several.", required=False)
    field_order = ("file", "name", "split")


@for_leads
def new_run(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    release = get_object_or_404(Release.of(member.project), number=number)
    form = _RunForm(request.POST or None, release=release)
    if form.is_valid():
        with form.showing_refusals():
            data = dict(form.cleaned_data)
            split, limit = data.pop("split"), data.pop("limit")
            return _started(start_model_run(release, ModelSettings(**data), split=split, limit=limit), member)
    return render(request, "evaluation/new_run.html", {"form": form, "release": release})


@for_leads
def upload_predictions(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    release = get_object_or_404(Release.of(member.project), number=number)
    form = _PredictionsForm(request.POST or None, request.FILES or None, release=release)
    if form.is_valid():
        with form.showing_refusals():
            data = dict(form.cleaned_data)
            column = data.pop("column")
            data["options"] = ReadingOptions(
                mapping={"label": column} if column else {}, sheet=data.pop("sheet")
            )
            upload = save_upload(member.project, data.pop("file"))
            try:
                return _started(
                    start_predictions_run(release, upload.path, file_name=upload.name, **data), member
                )
            except ReadError as error:
                for finding in error.report.errors[:50]:  # this form has fields in place of options
                    form.add_error(None, error.report.line(finding._replace(option="")))
            finally:
                upload.remove()
    return render(request, "evaluation/upload.html", {"form": form, "release": release})


def _started(run: Run, member: Member) -> HttpResponse:
    set_going(run, by=member)
    return redirect("leaderboard", run.release.project.slug, run.release.number)

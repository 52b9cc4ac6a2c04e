"""The forms that start a run."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from adjudicate.entries import DEFAULT_SPLIT
from adjudicate.models import Release
from adjudicate.releases.reading import split_sizes
from annotate.items.uploads import Upload, find_upload, save_upload
from annotate.models import Member
from annotate.reading import ReadError, ReadingOptions
from annotate.views.access import for_leads
from evaluation.models import Run
from evaluation.prompts.assembling import DEFAULT_SEED, RULES
from evaluation.prompts.storing import default_prompt, project_prompts
from evaluation.runs.predictions import ColumnInDoubt
from evaluation.runs.starting import (
    COMMONEST,
    MAX_SHOTS,
    ModelSettings,
    set_going,
    start_model_run,
    start_predictions_run,
)
from evaluation.scorers import DTYPES
from tercet.base.forms import Form
from tercet.errors import TercetError


class _SplitForm(Form):
    split = forms.ChoiceField()

    def __init__(self, *args: Any, release: Release, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sizes = split_sizes(release)
        self.offer("split", [(split, f"{split} ({size:,} items)") for split, size in self.sizes.items()])
        # Train is listed first, so it is the last only if it is alone.
        self.fields["split"].initial = DEFAULT_SPLIT if DEFAULT_SPLIT in self.sizes else list(self.sizes)[-1]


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
        if list(self.sizes) == ["train"]:
            # The only choice of a list would name the split without anyone having chosen it.
            self.offer("split", [("", "train, with no shots"), ("train", "train, with shots from it too")])
            self.fields["split"].initial = ""
            self.fields["split"].required = False
            self.fields["split"].help_text = "This release has only a train split, so no item is held out."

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


class _WhichColumnForm(Form):
    """Asks about a file that is uploaded already, and carries along what was said with it."""

    upload = forms.CharField(widget=forms.HiddenInput)
    name = forms.CharField(widget=forms.HiddenInput, max_length=100, required=False)
    split = forms.CharField(widget=forms.HiddenInput, max_length=40)
    sheet = forms.CharField(widget=forms.HiddenInput, required=False)
    column = forms.CharField(label="Column to score", widget=forms.RadioSelect, strip=False)
    score_column = forms.CharField(
        label="Column of scores", widget=forms.RadioSelect, strip=False, required=False
    )

    def __init__(self, *args: Any, graded: bool, candidates: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(column, column) for column in candidates]
        if graded:
            self.fields["column"].label = "Column of labels"
            self.fields["column"].required = False
            choices.append(("", "None"))
            self.fields["score_column"].widget.choices = choices
        else:
            del self.fields["score_column"]
        self.fields["column"].widget.choices = choices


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
    if "upload" in request.POST:
        form: Form = _WhichColumnForm(request.POST, graded=bool(member.project.task.outcomes))
    else:
        form = _PredictionsForm(request.POST or None, request.FILES or None, release=release)
    if form.is_valid():
        with form.showing_refusals():
            return _score_upload(request, member, release, form)
    if isinstance(form, _WhichColumnForm):
        refusals = list(form.non_field_errors()) or ["No column was chosen. Upload the file again."]
        kept = {name: request.POST.get(name, "") for name in ("name", "split", "sheet")}
        form = _PredictionsForm(release=release, initial=kept)
    else:
        refusals = []
    context = {"form": form, "release": release, "refusals": refusals}
    return render(request, "evaluation/upload.html", context)


def _score_upload(request: HttpRequest, member: Member, release: Release, form: Form) -> HttpResponse:
    """Start the run, or keep the file and ask which column to score."""
    data = form.cleaned_data
    upload = _upload_of(member, data)
    named = {"label": data["column"], "score": data.get("score_column", "")}
    mapping = {role: column for role, column in named.items() if column}
    if mapping and "score_column" in data:
        mapping = named  # both were asked for, so an empty one means none
    options = ReadingOptions(mapping=mapping, sheet=data["sheet"])
    with ExitStack() as cleanup:
        cleanup.callback(upload.remove)
        try:
            run = start_predictions_run(
                release,
                upload.path,
                file_name=upload.name,
                name=data["name"],
                split=data["split"],
                options=options,
            )
        except ReadError as error:
            # This form has fields in place of options.
            lines = [error.report.line(finding._replace(option="")) for finding in error.report.errors[:50]]
            if not (isinstance(error, ColumnInDoubt) and error.candidates):
                raise TercetError("\n".join(lines)) from None
            cleanup.pop_all()
            initial = {name: data[name] for name in ("name", "split", "sheet")} | {"upload": upload.token}
            graded = bool(member.project.task.outcomes)
            question = _WhichColumnForm(initial=initial, graded=graded, candidates=error.candidates)
            context = {"form": question, "release": release, "question": lines[0]}
            return render(request, "evaluation/which_column.html", context)
    return _started(run, member)


def _upload_of(member: Member, data: Mapping[str, Any]) -> Upload:
    if "file" in data:
        return save_upload(member.project, data["file"])
    if upload := find_upload(member.project, data["upload"]):
        return upload
    raise TercetError("That file has been scored already, or is no longer kept. Upload it again.")


def _started(run: Run, member: Member) -> HttpResponse:
    set_going(run, by=member)
    return redirect("leaderboard", run.release.project.slug, run.release.number)

"""Starting a run."""

from collections.abc import Sequence
from typing import Any

from django import forms

from adjudicate.models import Release
from adjudicate.releases.reading import split_sizes
from adjudicate.snapshots import DEFAULT_SPLIT
from evaluation.prompts.assembling import DEFAULT_SEED, RULES
from evaluation.prompts.storing import default_prompt, project_prompts
from evaluation.runs.splits import MAX_SHOTS
from evaluation.runs.starting import COMMONEST
from evaluation.scorers import DTYPES
from tercet.base.forms import Form


class _SplitForm(Form):
    split = forms.ChoiceField()

    def __init__(self, *args: Any, release: Release, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sizes = split_sizes(release)
        self.offer("split", [(split, f"{split} ({size:,} items)") for split, size in self.sizes.items()])
        # Train is listed first, so it is the last only if it is alone.
        self.fields["split"].initial = DEFAULT_SPLIT if DEFAULT_SPLIT in self.sizes else list(self.sizes)[-1]


class RunForm(_SplitForm):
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
        choices=[("", "float32 on a CPU, bfloat16 on a GPU"), *((dtype, dtype) for dtype in DTYPES)],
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
        label_map = {}
        for part in self.cleaned_data["label_map"].split(","):
            if not part.strip():
                continue
            name, _, label_name = part.partition("=")
            if not (name.strip() and label_name.strip()):
                raise forms.ValidationError("Write each as FROM=TO, with commas between them.")
            label_map[name.strip()] = label_name.strip()
        return label_map


class PredictionsForm(_SplitForm):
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


class WhichColumnForm(Form):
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

"""Making a probing set, running a model on it, and sending a sample to volunteers."""

from django import forms

from evaluation.probe_sets.people import MAX_SAMPLE
from evaluation.probing.reports import BuildOptions
from evaluation.probing.tasks import DEFAULT_MAX_ROWS, DEFAULT_PARSER, DEFAULT_VOCABULARY, FEWEST_ROWS
from tercet.base.forms import FilesField, Form


class SetForm(Form):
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
    # The page folds these fields away.
    building = ("seed", "max_rows", "vocabulary", "parser", "language")

    def build_options(self) -> BuildOptions | None:
        """None where the files are ready-made tasks."""
        data = self.cleaned_data
        if data["kind"] != "corpus":
            return None
        return {
            "seed": data["seed"],
            "max_rows": data["max_rows"],
            "vocabulary": data["vocabulary"],
            "parser": data["parser"],
            "language": data["language"],
        }


class ProbeRunForm(Form):
    model = forms.CharField(
        label="Encoder", help_text="A name on the Hub, such as google-bert/bert-base-uncased.", max_length=200
    )


class SampleForm(Form):
    size = forms.IntegerField(min_value=2, max_value=MAX_SAMPLE)

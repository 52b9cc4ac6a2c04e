"""The reading options as a form."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict

from annotate.reading import ReadingOptions
from annotate.tasks import Task
from tercet.base.forms import Form

_NO_COLUMN = "(no column)"
_ROLES = {
    "id": "Id",
    "source": "Source",
    "split": "Split",
    "author": "Author's vote or name",
    "label": "Label",
    "gold": "Gold or not",
    "voter": "Voter's name",
}


class _AnyChoice(forms.ChoiceField):
    """The choices are known only once the file is read with these very options; the reader checks them."""

    def valid_value(self, value: Any) -> bool:
        return True


class _AnyChoices(_AnyChoice, forms.MultipleChoiceField):
    pass


class ReadingForm(Form):
    label_is = forms.ChoiceField(
        label="A lone label column is",
        choices=[("", "Not said"), ("author", "the author's vote"), ("final", "the final label")],
        required=False,
    )
    vote_columns = _AnyChoices(
        label="Columns of votes",
        help_text="Tick none to have them recognised.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    author_first = forms.BooleanField(label="The first vote is the author's", required=False)
    first_votes = forms.BooleanField(label="Keep the first votes of a row that has too many", required=False)
    literal_quotes = forms.BooleanField(label="Quotation marks are always part of the text", required=False)
    encoding = forms.CharField(help_text="Such as cp1250 or cp1252.", required=False, max_length=40)
    sheet = forms.CharField(help_text="Which sheet of a workbook.", required=False)
    only_new = forms.BooleanField(label="Leave out pairs that the project already has", required=False)
    split = forms.CharField(
        label="Put every item in the split", help_text="Such as train or test.", required=False
    )

    def __init__(self, data: QueryDict, *, task: Task) -> None:
        super().__init__(data)
        texts = {field.name: field.heading for field in task.fields}
        offsets = {name: name for name in task.offset_names}
        self._roles = texts | offsets | _ROLES
        for role, title in self._roles.items():
            self.fields[f"map_{role}"] = _AnyChoice(label=title, required=False)

    def offer_columns(self, columns: Iterable[str]) -> None:
        choices = [(column, column) for column in columns]
        self.offer("vote_columns", choices)
        for role in self._roles:
            nothing = [(_NO_COLUMN, _NO_COLUMN)] if role in _ROLES else []
            self.offer(f"map_{role}", [("", "Recognise it"), *nothing, *choices])

    def options(self) -> ReadingOptions:
        self.is_valid()  # an option that is not valid is left at its default
        data = dict(self.cleaned_data)
        mapping = {}
        for role in self._roles:
            column = data.pop(f"map_{role}", "")
            if column:
                mapping[role] = "" if column == _NO_COLUMN else column
        return ReadingOptions(mapping=mapping, **data)

    def mapping_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("map_")]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("map_")]

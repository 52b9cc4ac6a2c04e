"""A form with an item's texts."""

from typing import Any

from django.utils.translation import gettext as _

from annotate.display import heading
from annotate.reading.limits import MAX_TEXT
from annotate.tasks import Task
from tercet.base.forms import Form, TextField


class PairForm(Form):
    def __init__(self, *args: Any, task: Task, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.task = task
        for field in task.fields:
            hint = _("Select the word and mark it, or write it like [[this]].") if field.target else ""
            self.fields[f"field_{field.name}"] = TextField(
                label=heading(field), help_text=hint, rows=2, strip=False, max_length=MAX_TEXT
            )
            self.fields[f"field_{field.name}"].widget.attrs["data-target"] = bool(field.target)

    @staticmethod
    def initial_for(texts: dict[str, str]) -> dict[str, str]:
        return {f"field_{name}": text for name, text in texts.items()}

    def texts(self) -> dict[str, str]:
        return {field.name: self.cleaned_data[f"field_{field.name}"] for field in self.task.fields}

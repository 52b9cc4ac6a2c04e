"""The form in which a writer gives one premise a hypothesis for each label."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.forms import BoundField
from django.utils.translation import gettext as _

from annotate import display
from annotate.forms.pairs import PairForm
from annotate.models import Item, Premise
from annotate.reading.limits import MAX_TEXT
from annotate.writing import pairs, premises
from tercet.base.forms import TextField
from tercet.errors import TercetError


@dataclass
class Row:
    """One label's box."""

    choice: display.Choice
    field: BoundField
    sent: bool
    locked: bool  # someone has labelled the pair
    warnings: list[str]


class Draft(NamedTuple):
    texts: dict[str, str]
    hypotheses: dict[int, str]  # by label


class WritingForm(PairForm):
    def __init__(self, data: Any, *, premise: Premise) -> None:
        task = premise.writer.project.task
        sent = pairs.sent_pairs(premise)
        locked = {label for label, item in sent.items() if not pairs.is_editable(item)}
        texts = premise.texts if locked else premise.texts | premise.draft_texts
        super().__init__(data, task=premises.premise_task(task), initial=self.initial_for(texts))
        for field in self.fields.values():
            field.disabled = bool(locked)
        self._premise = premise
        self.shared = list(self)  # the premise's own fields, as the boxes are not added yet
        self.rows: list[Row] = []
        for choice in display.choices(task):
            self._add_box(choice, sent.get(choice.label), locked=choice.label in locked)

    def _add_box(self, choice: display.Choice, item: Item | None, *, locked: bool) -> None:
        task = self._premise.writer.project.task
        last = task.fields[-1]
        stored = display.as_written(task, item.fields)[last.name] if item else ""
        draft = None if locked else self._premise.drafts.get(choice.name)
        name = _box_name(choice.label)
        self.fields[name] = TextField(
            rows=2, strip=False, required=False, max_length=MAX_TEXT, initial=draft or stored, disabled=locked
        )
        self.fields[name].widget.attrs["data-target"] = bool(last.target)
        self.rows.append(Row(choice, self[name], sent=bool(stored), locked=locked, warnings=[]))

    def clean(self) -> None:
        # A first vote may have locked a box since the page was opened. Django would ignore what it now holds.
        for name, field in self.fields.items():
            locked_since = field.disabled and name in self.data
            if locked_since and field.to_python(self.data[name]) != self[name].initial:
                self.add_error(name, _("Someone has labelled this pair, so it can no longer be changed."))
        for label, text in self.hypotheses().items():
            try:
                if text.strip():
                    pairs.pair_fields(self._premise, self._premise.texts, text)
            except TercetError as error:
                self.add_error(_box_name(label), str(error))

    def typed(self) -> Draft:
        """What to keep as a draft, valid or not."""
        texts = {field.name: self._typed_in(f"field_{field.name}") for field in self.task.fields}
        hypotheses = {label: self._typed_in(_box_name(label)) for label in range(len(self.rows))}
        return Draft(texts, hypotheses)

    def hypotheses(self) -> dict[int, str]:
        return {label: self.cleaned_data.get(_box_name(label), "") for label in range(len(self.rows))}

    def _typed_in(self, name: str) -> str:
        text = self[name].value() or ""
        return text.replace("\r\n", "\n").replace("\0", "")[:MAX_TEXT]


def _box_name(label: int) -> str:
    return f"label_{label}"

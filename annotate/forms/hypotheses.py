"""The form in which a writer gives one premise a hypothesis for each label."""

from typing import Any

from django.utils.translation import gettext as _

from annotate import display
from annotate.forms.pairs import PairForm
from annotate.models import Premise
from annotate.reading.limits import MAX_TEXT
from annotate.writing import pairs, premises
from tercet.base.forms import TextField
from tercet.errors import TercetError


class WritingForm(PairForm):
    def __init__(self, data: Any, *, premise: Premise) -> None:
        task, sent = premise.writer.project.task, pairs.sent_pairs(premise)
        locked = {label for label, item in sent.items() if not pairs.is_editable(item)}
        texts = premise.texts if locked else premise.texts | premise.draft_texts
        super().__init__(data, task=premises.premise_task(task), initial=self.initial_for(texts))
        for field in self.fields.values():
            field.disabled = bool(locked)
        self._premise, self.shared, self.rows, last = premise, list(self), [], task.fields[-1]
        for choice in display.choices(task):
            stored = (
                display.as_written(task, sent[choice.label].fields)[last.name] if choice.label in sent else ""
            )
            is_locked, name = choice.label in locked, f"label_{choice.label}"
            initial = stored if is_locked else premise.drafts.get(choice.name) or stored
            self.fields[name] = TextField(
                rows=2, strip=False, required=False, max_length=MAX_TEXT, initial=initial, disabled=is_locked
            )
            self.fields[name].widget.attrs["data-target"] = bool(last.target)
            self.rows.append(
                {"choice": choice, "field": self[name], "sent": bool(stored), "locked": is_locked}
            )

    def clean(self) -> None:
        # A first vote may have locked a box since the page was opened. Django would ignore what it now holds.
        for name, field in self.fields.items():
            if (
                field.disabled
                and name in self.data
                and field.to_python(self.data[name]) != self[name].initial
            ):
                self.add_error(name, _("Someone has labelled this pair, so it can no longer be changed."))
        for place, text in self.hypotheses().items():
            try:
                if text.strip():
                    pairs.pair_fields(self._premise, self._premise.texts, text)
            except TercetError as error:
                self.add_error(f"label_{place}", str(error))

    def typed(self) -> dict[str, Any]:
        """What to keep as a draft, valid or not."""
        values = {
            name: (self[name].value() or "").replace("\r\n", "\n").replace("\0", "")[:MAX_TEXT]
            for name in self.fields
        }
        return {
            "texts": {field.name: values[f"field_{field.name}"] for field in self.task.fields},
            "hypotheses": {place: values[f"label_{place}"] for place in range(len(self.rows))},
        }

    def hypotheses(self) -> dict[int, str]:
        return {place: self.cleaned_data.get(f"label_{place}", "") for place in range(len(self.rows))}

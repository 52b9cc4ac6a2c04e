"""What all our forms share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from tercet.errors import TercetError


class Form(forms.Form):
    template_name = "tercet/_form.html"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **kwargs})

    def offer(self, field: str, choices: Iterable[tuple[Any, str]]) -> None:
        self.fields[field].choices = list(choices)  # type: ignore[attr-defined]

    @contextmanager
    def showing_refusals(self, field: str | None = None) -> Iterator[None]:
        """Turn a refusal by the functions behind the form into an error on it."""
        try:
            yield
        except TercetError as error:
            self.add_error(field, str(error))


class TextField(forms.CharField):
    """Several lines. Browsers send each break as CR LF, whatever was typed."""

    def __init__(self, *, rows: int = 3, **kwargs: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows, "dir": "auto"}), **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    """One file or several, as a list."""

    widget = _FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        files = data or [None]  # so that Django says when one is required
        return [forms.FileField.clean(self, file, initial) for file in files]

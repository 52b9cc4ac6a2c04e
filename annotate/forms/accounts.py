"""Logging in, signing up, and choosing a password."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy

from tercet.base.forms import Form


def _new_password() -> forms.CharField:
    return forms.CharField(
        label=gettext_lazy("Password"),
        help_text=gettext_lazy("At least 8 characters."),
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class PasswordForm(Form):
    password = _new_password()


class SignUpForm(Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        help_text=gettext_lazy("You will log in with it. A nickname is fine."),
        max_length=60,
        widget=forms.TextInput({"autocomplete": "username"}),
    )
    password = _new_password()


class ChangePasswordForm(Form):
    current = forms.CharField(
        label=gettext_lazy("Current password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    password = _new_password()


class LoginForm(AuthenticationForm):
    template_name = Form.template_name
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": gettext_lazy("That name and password do not match."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        self.fields["username"].label = gettext_lazy("Name")

"""Inviting people, and adding a program."""

from django import forms

from annotate.models import Role
from annotate.people import invites
from tercet.base.forms import Form


class InviteForm(Form):
    role = forms.ChoiceField(choices=Role.choices)
    days = forms.IntegerField(
        label="Days valid", initial=invites.DEFAULT_DAYS, min_value=1, max_value=invites.MAX_DAYS
    )


class ProgramForm(Form):
    name = forms.CharField(max_length=60)
    role = forms.ChoiceField(choices=Role.choices)

"""Logging in, joining, and choosing a password."""

from typing import Any

from django import forms
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy

from annotate import accounts
from annotate.invites import accept_invite, open_invites
from annotate.models import Invite, User
from annotate.views.access import user_of
from tercet.forms import Form


def _new_password() -> forms.CharField:
    return forms.CharField(
        label=gettext_lazy("Password"),
        help_text=gettext_lazy("At least 8 characters."),
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class _PasswordForm(Form):
    password = _new_password()


class _SignUpForm(Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        help_text=gettext_lazy("You will log in with it. A nickname is fine."),
        max_length=60,
        widget=forms.TextInput({"autocomplete": "username"}),
    )
    password = _new_password()


class _ChangePasswordForm(Form):
    current = forms.CharField(
        label=gettext_lazy("Current password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    password = _new_password()


class _LoginForm(AuthenticationForm):
    template_name = Form.template_name
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": gettext_lazy("That name and password do not match."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        self.fields["username"].label = gettext_lazy("Name")


log_in = auth_views.LoginView.as_view(template_name="annotate/login.html", form_class=_LoginForm)
log_out = login_not_required(auth_views.LogoutView.as_view())


@login_not_required
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    ticket = accounts.find_ticket(secret)
    if not ticket or ticket.user:
        return _dead_link(
            request, "If you have made your account, log in. If not, restart the site for a new link."
        )
    form = _SignUpForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals("name"):
            auth.login(request, accounts.create_first_lead(ticket, **form.cleaned_data))
            return redirect("home")
    return render(request, "annotate/setup.html", {"form": form})


@login_not_required
def reset_password(request: HttpRequest, secret: str) -> HttpResponse:
    ticket = accounts.find_ticket(secret)
    if not ticket or not ticket.user:
        return _dead_link(request, gettext("Ask your project's lead for a new one."))
    form = _PasswordForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals():
            auth.login(request, accounts.reset_password(ticket, **form.cleaned_data))
            return redirect("home")
    return render(request, "annotate/password.html", {"form": form, "account": ticket.user})


def change_password(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = _ChangePasswordForm(request.POST or None)
    form.fields["password"].label = gettext("New password")
    if form.is_valid():
        if user.check_password(form.cleaned_data["current"]):
            user.set_password(form.cleaned_data["password"])
            user.save()
            auth.update_session_auth_hash(request, user)
            messages.success(request, gettext("Your password is changed."))
            return redirect("home")
        form.add_error("current", gettext("That is not your password."))
    return render(request, "annotate/password.html", {"form": form, "account": user})


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if request.user.is_authenticated:
        # Volunteers come back by the link in their chat, long after it has expired.
        theirs = Invite.objects.filter(secret=secret, project__members__user=user_of(request)).first()
        if theirs:
            return _enter(request, theirs, user_of(request))
    invite = open_invites().filter(secret=secret).first()
    if not invite:
        return _dead_link(request, gettext("If you have joined already, log in. If not, ask for a new link."))
    form = _SignUpForm(request.POST or None)
    if request.method == "POST" and request.user.is_authenticated:
        return _enter(request, invite, user_of(request))
    if form.is_valid():
        with form.showing_refusals("name"), transaction.atomic():
            user = accounts.create_user(**form.cleaned_data)
            auth.login(request, user)
            return _enter(request, invite, user)
    return render(request, "annotate/join.html", {"form": form, "invite": invite})


def _enter(request: HttpRequest, invite: Invite, user: User) -> HttpResponse:
    member = accept_invite(invite, user=user)
    if not member.active:
        messages.error(request, gettext("You are no longer a member of this project."))
        return redirect("home")
    if member.sees_votes and member.role != invite.role:
        messages.info(
            request, "You are already in this project. To try the link, open it in a private window."
        )
    return redirect("project", invite.project.slug)


def _dead_link(request: HttpRequest, advice: str) -> HttpResponse:
    context = {"heading": gettext("This link no longer works"), "text": advice}
    return render(request, "tercet/notice.html", context, status=404)

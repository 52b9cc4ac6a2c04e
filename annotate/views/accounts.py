"""Logging in, joining, and choosing a password."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from annotate.forms.accounts import ChangePasswordForm, LoginForm, PasswordForm, SignUpForm
from annotate.models import Invite, User
from annotate.people import accounts, rate_limits
from annotate.people.invites import accept_invite, open_invites
from annotate.views.access import user_of
from tercet.base.http import address_of
from tercet.errors import TercetError

_LinkView = Callable[[HttpRequest, str], HttpResponse]


class _LoginView(auth_views.LoginView):
    template_name = "annotate/login.html"
    form_class = LoginForm

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        limits = _password_limits(request, request.POST.get("username", "")[:200])
        if rate_limits.reached(limits):
            return _too_many(request)
        response = super().post(request, *args, **kwargs)
        if response.status_code != HTTPStatus.FOUND:
            rate_limits.strike(limits)
        return response


log_in = _LoginView.as_view()
log_out = login_not_required(auth_views.LogoutView.as_view())


def _by_link(view: _LinkView) -> Callable[..., HttpResponse]:
    """For a page that a secret in its address opens. An address that has tried many wrong ones must wait."""

    @login_not_required
    @wraps(view)
    def guarded(request: HttpRequest, secret: str) -> HttpResponse:
        limits = rate_limits.link_limits(address_of(request))
        if rate_limits.reached(limits):
            return _too_many(request)
        response = view(request, secret)
        if response.status_code == HTTPStatus.NOT_FOUND:
            rate_limits.strike(limits, detail=secret)
        return response

    return guarded


@_by_link
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    ticket = accounts.find_ticket(secret)
    if not ticket or ticket.user:
        return _dead_link(
            request, "If you have made your account, log in. If not, restart the site for a new link."
        )
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals("name"):
            auth.login(request, accounts.create_first_lead(ticket, **form.cleaned_data))
            return redirect("home")
    return render(request, "annotate/setup.html", {"form": form})


@_by_link
def reset_password(request: HttpRequest, secret: str) -> HttpResponse:
    ticket = accounts.find_ticket(secret)
    if not ticket or not ticket.user:
        return _dead_link(request, gettext("Ask your project's lead for a new one."))
    form = PasswordForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals():
            auth.login(request, accounts.reset_password(ticket, **form.cleaned_data))
            from_here, of_account, _of_address = _password_limits(request, ticket.user.name)
            rate_limits.forgive([from_here, of_account])
            return redirect("home")
    return render(request, "annotate/password.html", {"form": form, "account": ticket.user})


def change_password(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = ChangePasswordForm(request.POST or None)
    form.fields["password"].label = gettext("New password")
    if form.is_valid():
        limits = _password_limits(request, user.name)
        if rate_limits.reached(limits):
            return _too_many(request)
        if user.check_password(form.cleaned_data["current"]):
            user.set_password(form.cleaned_data["password"])
            user.save()
            auth.update_session_auth_hash(request, user)
            messages.success(request, gettext("Your password is changed."))
            return redirect("home")
        rate_limits.strike(limits)
        form.add_error("current", gettext("That is not your password."))
    return render(request, "annotate/password.html", {"form": form, "account": user})


@_by_link
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if request.user.is_authenticated:
        # Volunteers come back by the link in their chat, long after it has expired.
        theirs = Invite.objects.filter(secret=secret, project__members__user=user_of(request)).first()
        if theirs:
            return _enter(request, theirs, user_of(request))
    invite = open_invites().filter(secret=secret).first()
    if not invite:
        return _dead_link(request, gettext("If you have joined already, log in. If not, ask for a new link."))
    form = SignUpForm(request.POST or None)
    if request.method == "POST" and request.user.is_authenticated:
        return _enter(request, invite, user_of(request))
    if form.is_valid():
        limits = rate_limits.sign_up_limits(address_of(request))
        if rate_limits.reached(limits):
            return _too_many(request)
        with form.showing_refusals("name"):
            # Outside any transaction: hashing a password is slow, and on SQLite every voter would wait for it.
            user = accounts.create_user(**form.cleaned_data)
            rate_limits.strike(limits)
            auth.login(request, user)
            return _enter(request, invite, user)
    return render(request, "annotate/join.html", {"form": form, "invite": invite})


def _enter(request: HttpRequest, invite: Invite, user: User) -> HttpResponse:
    try:
        member = accept_invite(invite, user=user)
    except TercetError as error:
        messages.error(request, str(error))
        return redirect("home")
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


def _password_limits(request: HttpRequest, name: str) -> list[rate_limits.Limit]:
    return rate_limits.password_limits(User.key_for(name), address=address_of(request))


def _too_many(request: HttpRequest) -> HttpResponse:
    context = {"heading": gettext("Too many tries"), "text": gettext("Wait 15 minutes, and then try again.")}
    response = render(request, "tercet/notice.html", context, status=HTTPStatus.TOO_MANY_REQUESTS)
    response["Retry-After"] = rate_limits.WINDOW.seconds
    return response

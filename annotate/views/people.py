"""Members and invites."""

from itertools import chain
from urllib.parse import urlsplit

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.forms.people import InviteForm, ProgramForm
from annotate.jobs import start_setting_aside
from annotate.models import ApiToken, Member
from annotate.people import accounts, invites, members
from annotate.people.voters import link_voter
from annotate.views.access import for_leads, user_of
from annotate.views.jobs import follow
from tercet.base.http import absolute
from tercet.base.text import counted, fold, number_in, quote
from tercet.errors import TercetError

_VOTERS_A_PAGE = 100
# Each imported voter has a menu of all members, up to this many entries in all. Past it, only the chosen one has.
_MOST_MENU_ENTRIES = 1000


@for_leads
def people(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = InviteForm(request.POST or None)
    if form.is_valid():
        invites.create_invite(project, by=member, **form.cleaned_data)
        messages.success(request, "The link is ready. One link serves any number of people.")
        return redirect("people", project.slug)
    everyone = project.members.annotate(
        vote_count=Count("votes"), has_tokens=Exists(ApiToken.objects.filter(member=OuterRef("pk")))
    ).order_by("pk")
    open_invites = invites.open_invites().filter(project=project).order_by("-pk")
    joined = [person for person in everyone if person.role]
    imported = [person for person in everyone if not person.role and person.vote_count]
    search = request.GET.get("find", "").strip()
    found = [voter for voter in imported if fold(search) in fold(voter.name)]
    page = Paginator(found, _VOTERS_A_PAGE).get_page(request.GET.get("page"))
    names = {person.pk: person.name for person in joined}
    context = {
        "form": form,
        "program_form": ProgramForm(prefix="program"),
        "invites": [(invite, absolute(request, invites.invite_path(invite))) for invite in open_invites],
        "local_only": urlsplit(absolute(request, "/")).hostname in ("127.0.0.1", "localhost", "::1"),
        "members": joined,
        "has_imported": bool(imported),
        "can_search": bool(search) or len(imported) > _VOTERS_A_PAGE,
        "search": search,
        "page": page,
        "voters": [(voter, names.get(voter.same_as_id or 0, "")) for voter in page],
        "all_have_menus": len(page) * len(joined) <= _MOST_MENU_ENTRIES,
        "chosen": number_in(request.GET.get("voter")),
    }
    return render(request, "annotate/people.html", context)


@for_leads
@require_POST
def revoke_invite(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    invites.revoke_invite(get_object_or_404(member.project.invites, pk=pk), by=member)
    messages.success(request, "The link no longer works. Those who joined by it are still members.")
    return redirect("people", member.project.slug)


@for_leads
@require_POST
def change_member(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = get_object_or_404(member.project.members.exclude(role=""), pk=pk)
    action = request.POST.get("action")
    try:
        if action == "reset" and person.user:
            path = accounts.reset_link(person.user, issuer=user_of(request), by=member)
            advice = "Send it to them alone. It works once, within two days."
            return _show_secret(request, f"Password link for {person.name}", absolute(request, path), advice)
        if action == "token":
            return _show_token(request, person, by=member)
        if action == "revoke-tokens":
            members.revoke_tokens(person, by=member)
            messages.success(request, f"The API tokens of {person.name} no longer work.")
        elif action in ("deactivate", "reactivate"):
            members.set_active(person, active=action == "reactivate", by=member)
            messages.success(request, f"{person.name} is {action}d. Their votes still count.")
    except TercetError as error:
        messages.error(request, str(error))
    return redirect("people", member.project.slug)


@for_leads
@require_POST
def add_program(request: HttpRequest, member: Member) -> HttpResponse:
    form = ProgramForm(request.POST, prefix="program")
    if form.is_valid():
        with form.showing_refusals():
            # Otherwise a lead could pull a stranger's account into their project.
            if accounts.find_user(form.cleaned_data["name"]):
                raise TercetError(f"The name {quote(form.cleaned_data['name'])} is taken.")
            program = members.add_member(member.project, **form.cleaned_data)
            return _show_token(request, program, by=member)
    errors = chain.from_iterable(form.errors.values())
    messages.error(request, " ".join(map(str, errors)))
    return redirect("people", member.project.slug)


@for_leads
@require_POST
def link(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    voter = get_object_or_404(member.project.members, role="", pk=pk)
    people = {str(person.pk): person for person in member.project.members.exclude(role="")}
    chosen = request.POST.get("member", "")
    if chosen and chosen not in people:
        raise Http404
    person = people.get(chosen)
    try:
        doubled = link_voter(voter, member=person, by=member)
    except TercetError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{voter.name} is linked to {person.name if person else 'nobody'}.")
        if doubled:
            messages.info(
                request,
                f"They had voted twice on {counted(doubled, 'item')}; the second vote no longer counts.",
            )
    address = reverse("people", args=[member.project.slug])
    # The form's address holds the page and the search that it was on.
    return redirect(f"{address}?{request.GET.urlencode()}" if request.GET else address)


@for_leads
@require_POST
def set_aside(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = get_object_or_404(member.project.members, pk=pk, same_as=None)
    aside = "back" not in request.POST
    job = start_setting_aside(person, aside=aside, by=member)
    return follow(request, job, member.project.slug)


def _show_token(request: HttpRequest, person: Member, *, by: Member) -> HttpResponse:
    token = members.issue_token(person, by=by)
    advice = "A program sends it as “Authorization: Token …”. It works in this project alone."
    return _show_secret(request, f"API token for {person.name}", token, advice)


def _show_secret(request: HttpRequest, heading: str, secret: str, advice: str) -> HttpResponse:
    return render(request, "annotate/secret.html", {"heading": heading, "secret": secret, "advice": advice})

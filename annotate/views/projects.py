"""The list of projects, and a project's settings."""

from typing import cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.forms.projects import NewProjectForm, SettingsForm
from annotate.models import Member
from annotate.people.accounts import led_projects
from annotate.projects import Settings, change_project, create_project, free_slug, projects_of
from annotate.views.access import for_any_lead, for_leads, user_of


def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    led = set(led_projects(user))
    rows = [(project, project in led) for project in projects_of(user).order_by("-pk")]
    return render(request, "annotate/home.html", {"projects": rows, "may_create": user.is_admin or bool(led)})


@for_any_lead
def new_project(request: HttpRequest) -> HttpResponse:
    form = NewProjectForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with form.showing_refusals():
            data = form.cleaned_data
            project = create_project(
                slug=data["slug"].lower() or free_slug(data["title"]),
                task=form.chosen_task(),
                votes=data["votes"],
                language=data["language"],
                title=data["title"],
                lead=user_of(request),
            )
            return redirect("project", project.slug)
    return render(request, "annotate/new_project.html", {"form": form})


@for_leads
def project_settings(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    stored = {name: getattr(project, name) for name in SettingsForm.base_fields}
    form = SettingsForm(request.POST or None, initial=stored)
    if form.is_valid():
        with form.showing_refusals("language"):
            change_project(project, cast(Settings, form.cleaned_data), by=member)
            messages.success(request, "The settings are saved.")
            return redirect("settings", project.slug)
    return render(request, "annotate/settings.html", {"form": form})

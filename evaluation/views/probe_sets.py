"""The list of probing sets, and making one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.views.access import for_any_lead, user_of
from evaluation.forms.probing import SetForm
from evaluation.models import ProbeSet
from evaluation.probe_sets.storing import start_set


@for_any_lead
def sets(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = SetForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with form.showing_refusals():
            probe_set = start_set(
                user,
                title=form.cleaned_data["title"],
                files=form.cleaned_data["uploads"],
                build=form.build_options(),
                by=user,
            )
            return redirect("probe-set", probe_set.pk)
    context = {"form": form, "sets": ProbeSet.of(user).order_by("-pk")}
    return render(request, "evaluation/probing/sets.html", context)

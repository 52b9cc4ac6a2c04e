"""A project's front page: how far we are, whether the labels can be trusted, and what needs attention."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import translation

from adjudicate.dashboard.bars import stacked
from adjudicate.dashboard.findings import current_analysis, find
from adjudicate.dashboard.panels import panels
from adjudicate.items.live import project_summary
from adjudicate.models import Release
from adjudicate.summary import COEFFICIENT_TITLES, Summary
from adjudicate.verdicts import Status
from annotate.models import Item, Member, Project, Role
from annotate.views.access import for_members, for_reviewers, user_of
from annotate.writing.premises import can_be_written
from tercet.base.http import attachment

_PEOPLE_SHOWN = 25
# Landis and Koch (1977). The bands are a convention, and the page says so.
_KAPPA_WORDS = (
    (0.8, "almost perfect"),
    (0.6, "substantial"),
    (0.4, "moderate"),
    (0.2, "fair"),
    (0, "slight"),
)
_DOMINANT_SHARE = 0.7


@for_members
def front_page(request: HttpRequest, member: Member) -> HttpResponse:
    if member.sees_votes:
        with translation.override("en"):
            return _dashboard(request, member)
    writes = member.role == Role.WRITER and member.manual_read and can_be_written(member.project.task)
    return redirect("write" if writes else "label", member.project.slug)


def _dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    summary, members = (
        project_summary(project),
        {person.pk: person for person in project.members.order_by("pk")},
    )
    finding, is_current = current_analysis(project, summary, list(members.values()))
    analysis = finding.data if finding else {}
    people = [
        row | {"member": members[row["id"]]} for row in analysis.get("people", ()) if row["id"] in members
    ]
    notable = [row for row in people if row["flags"] or row["member"].set_aside]
    shown = len(people) if "everyone" in request.GET else max(_PEOPLE_SHOWN, len(notable))
    kappa = summary.agreement["fleiss_kappa"]
    context = {
        "summary": summary,
        "counts": {status.value: summary.statuses[status] for status in Status},
        "progress": _progress(summary),
        "finding": finding,
        "is_current": is_current,
        "analysis": analysis,
        "panels": panels(summary, analysis),
        "kappa": kappa,
        "kappa_word": next((word for above, word in _KAPPA_WORDS if (kappa.value or 0) > above), "poor"),
        "dominant": _dominant_label(summary),
        "titles": COEFFICIENT_TITLES.values(),
        "slices": _slices(summary, analysis),
        "flagged_items": Item.of(project).filter(flagged=True).count(),
        "flagged_people": [row for row in notable if row["flags"]],
        "people": [*notable, *(row for row in people if row not in notable)][:shown],
        "more_people": len(people[shown:]),
        "audit": find(project, "audit"),
    }
    return render(request, "adjudicate/dashboard.html", context)


@for_reviewers
def chart(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    finding = find(member.project, "analysis")
    if not (panel := panels(project_summary(member.project), finding.data if finding else {}).get(name)):
        raise Http404
    return attachment(panel.drawing, f"{member.project.slug}-{name}.svg", "image/svg+xml")


@for_reviewers
def figures(request: HttpRequest, member: Member) -> HttpResponse:
    summary = project_summary(member.project)
    finding, _ = current_analysis(member.project, summary, list(member.project.members.order_by("pk")))
    analysis = {"analysis": finding.data, "analysed": finding.made} if finding else {}
    return JsonResponse(summary.as_json() | analysis, json_dumps_params={"ensure_ascii": False})


def overview(request: HttpRequest) -> HttpResponse:
    if not user_of(request).is_admin:
        raise PermissionDenied
    people = dict(
        Member.objects.filter(active=True).exclude(role="").values_list("project").annotate(Count("pk"))
    )
    releases = dict(Release.objects.exclude(checksum="").values_list("project").annotate(Count("pk")))
    rows = [
        {
            "project": p,
            "summary": s,
            "bar": _progress(s),
            "people": people.get(p.pk, 0),
            "releases": releases.get(p.pk, 0),
        }
        for p, s in ((project, project_summary(project)) for project in Project.objects.order_by("-created"))
    ]
    return render(request, "adjudicate/overview.html", {"rows": rows})


def _progress(summary: Summary) -> list:
    return stacked([(status.value.capitalize(), status.value, summary.statuses[status]) for status in Status])


def _dominant_label(summary: Summary) -> dict[str, Any] | None:
    for label in summary.task.judged.labels:
        if summary.finished and (share := summary.outcomes[label.name] / summary.finished) >= _DOMINANT_SHARE:
            return {"name": label.heading, "percent": round(100 * share)}
    return None


def _slices(summary: Summary, analysis: dict[str, Any]) -> list[dict[str, Any]]:
    named = [("", "All votes", summary.as_json()["agreement"])]
    if blind := analysis.get("without_author"):
        named.append(("", "Without the author's vote", blind))
    for kind, key in (("Source", "by_source"), ("Finished", "over_time")):
        named += [(kind, name, figures) for name, figures in analysis.get(key, ())]
    return [
        {
            "kind": kind,
            "name": name,
            "n": figures["observed"]["n"],
            "figures": [(t, figures[c]) for c, t in COEFFICIENT_TITLES.items()],
        }
        for kind, name, figures in named
    ]

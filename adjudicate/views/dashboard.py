"""A project's front page: how far we are, whether the labels can be trusted, and what needs attention."""

from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import translation

from adjudicate.agreement import AgreementJson, EstimateJson, agreement_json
from adjudicate.dashboard.analysis import Analysis, PersonJson
from adjudicate.dashboard.bars import Segment, stacked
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


class _Person(PersonJson):
    member: Member


class _Dominant(NamedTuple):
    """A label that so many items have that kappa looks low."""

    name: str
    percent: int


class _Slice(NamedTuple):
    """A row of the table of agreement."""

    kind: str
    name: str
    n: int
    figures: list[tuple[str, EstimateJson]]  # each under its title


class _Overview(NamedTuple):
    project: Project
    summary: Summary
    bar: list[Segment]
    people: int
    releases: int


@for_members
def front_page(request: HttpRequest, member: Member) -> HttpResponse:
    if member.sees_votes:
        with translation.override("en"):
            return _dashboard(request, member)
    writes = member.role == Role.WRITER and member.manual_read and can_be_written(member.project.task)
    return redirect("write" if writes else "label", member.project.slug)


def _dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    summary = project_summary(project)
    members = list(project.members.order_by("pk"))
    finding, is_current = current_analysis(project, summary, members)
    analysis: Analysis | None = finding.data if finding else None
    people = _people(analysis, members) if analysis else []
    notable = [person for person in people if person["flags"] or person["member"].set_aside]
    others = [person for person in people if person not in notable]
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
        "kappa_word": _kappa_word(kappa.value or 0),
        "dominant": _dominant_label(summary),
        "titles": COEFFICIENT_TITLES.values(),
        "slices": _slices(summary, analysis),
        "flagged_items": Item.of(project).filter(flagged=True).count(),
        "flagged_people": [person for person in notable if person["flags"]],
        "people": [*notable, *others][:shown],
        "more_people": len(people[shown:]),
        "audit": find(project, "audit"),
    }
    return render(request, "adjudicate/dashboard.html", context)


@for_reviewers
def chart(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    finding = find(member.project, "analysis")
    analysis = finding.data if finding else None
    panel = panels(project_summary(member.project), analysis).get(name)
    if not panel:
        raise Http404
    return attachment(panel.drawing, f"{member.project.slug}-{name}.svg", "image/svg+xml")


@for_reviewers
def figures(request: HttpRequest, member: Member) -> HttpResponse:
    summary = project_summary(member.project)
    finding, _ = current_analysis(member.project, summary, list(member.project.members.order_by("pk")))
    analysis = {"analysis": finding.data, "analysed": finding.made} if finding else {}
    return JsonResponse({**summary.as_json(), **analysis}, json_dumps_params={"ensure_ascii": False})


def overview(request: HttpRequest) -> HttpResponse:
    if not user_of(request).is_admin:
        raise PermissionDenied
    members = Member.objects.filter(active=True).exclude(role="")
    people = dict(members.values_list("project").annotate(Count("pk")))
    releases = dict(Release.objects.exclude(checksum="").values_list("project").annotate(Count("pk")))
    rows = []
    for project in Project.objects.order_by("-created"):
        summary = project_summary(project)
        row = _Overview(
            project=project,
            summary=summary,
            bar=_progress(summary),
            people=people.get(project.pk, 0),
            releases=releases.get(project.pk, 0),
        )
        rows.append(row)
    return render(request, "adjudicate/overview.html", {"rows": rows})


def _people(analysis: Analysis, members: list[Member]) -> list[_Person]:
    """Those in the analysis who are still members."""
    by_pk = {member.pk: member for member in members}
    return [
        {**person, "member": by_pk[person["id"]]} for person in analysis["people"] if person["id"] in by_pk
    ]


def _kappa_word(kappa: float) -> str:
    for above, word in _KAPPA_WORDS:
        if kappa > above:
            return word
    return "poor"


def _progress(summary: Summary) -> list[Segment]:
    return stacked([(status.value.capitalize(), status.value, summary.statuses[status]) for status in Status])


def _dominant_label(summary: Summary) -> _Dominant | None:
    if not summary.finished:
        return None
    for label in summary.task.judged.labels:
        share = summary.outcomes[label.name] / summary.finished
        if share >= _DOMINANT_SHARE:
            return _Dominant(label.heading, percent=round(100 * share))
    return None


def _slices(summary: Summary, analysis: Analysis | None) -> list[_Slice]:
    slices = [_slice("", "All votes", agreement_json(summary.agreement))]
    if not analysis:
        return slices
    if analysis["without_author"]:
        slices.append(_slice("", "Without the author's vote", analysis["without_author"]))
    slices += [_slice("Source", name, agreement) for name, agreement in analysis["by_source"]]
    slices += [_slice("Finished", name, agreement) for name, agreement in analysis["over_time"]]
    return slices


def _slice(kind: str, name: str, agreement: AgreementJson) -> _Slice:
    titled = [(title, agreement[coefficient]) for coefficient, title in COEFFICIENT_TITLES.items()]
    return _Slice(kind, name, n=agreement["observed"]["n"], figures=titled)

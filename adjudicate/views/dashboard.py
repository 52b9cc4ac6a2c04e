"""A project's front page."""

from collections import Counter
from typing import Any

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from adjudicate.bars import stacked
from adjudicate.live import project_summary
from adjudicate.summary import COEFFICIENT_TITLES, Summary
from adjudicate.verdicts import Status
from annotate.models import Import, Member, Project, Vote
from annotate.staffing import shortfall
from annotate.tasks import UNDECIDED
from annotate.views.access import for_members

_SOURCES_SHOWN = 30
_PEOPLE_SHOWN = 50
# Landis and Koch (1977). The bands are a convention, and the page says so.
_KAPPA_WORDS = (
    (0.8, "almost perfect"),
    (0.6, "substantial"),
    (0.4, "moderate"),
    (0.2, "fair"),
    (0, "slight"),
)


@for_members
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if not member.sees_votes:
        return redirect("label", project.slug)
    summary = project_summary(project)
    kappa = summary.agreement["fleiss_kappa"]
    people = _votes_per_person(project)
    context = {
        "summary": summary,
        "pending": summary.statuses[Status.PENDING],
        "progress": stacked([(s.value.capitalize(), s.value, summary.statuses[s]) for s in Status]),
        "shortfall": shortfall(project),
        "kappa": kappa,
        "kappa_word": next((word for above, word in _KAPPA_WORDS if (kappa.value or 0) > above), "poor"),
        "coefficients": [(COEFFICIENT_TITLES[name], figure) for name, figure in summary.agreement.items()],
        "sources": _labels_by_source(summary),
        "people": people[:_PEOPLE_SHOWN],
        "more_people": len(people[_PEOPLE_SHOWN:]),
    }
    return render(request, "adjudicate/dashboard.html", context)


def _labels_by_source(summary: Summary) -> list[dict[str, Any]]:
    styles = {name: f"label-{place}" for place, name in enumerate(summary.task.label_names)} | {
        UNDECIDED: "undecided"
    }
    ranked = sorted(summary.sources.items(), key=lambda pair: -pair[1].total())
    rows = [(source or "No source", labels) for source, labels in ranked[:_SOURCES_SHOWN]]
    if rest := ranked[_SOURCES_SHOWN:]:
        rows.append((f"{len(rest):,} smaller sources", sum((labels for _, labels in rest), Counter())))
    if len(rows) > 1:
        rows.append(("All", summary.outcomes))
    return [
        {"name": source, "bar": stacked([(name, style, labels[name]) for name, style in styles.items()])}
        for source, labels in rows
    ]


def _votes_per_person(project: Project) -> list[tuple[Member, int]]:
    votes = Vote.objects.filter(voter__project=project).exclude(place=None)
    if unfinished := list(Import.unfinished().filter(project=project)):
        votes = votes.exclude(item__batch__in=unfinished)
    counts = dict(votes.values_list("voter").annotate(votes=Count("*")).order_by())
    people = {person.pk: person for person in project.members.all()}
    totals = Counter({pk: 0 for pk, person in people.items() if person.may_vote})
    for pk, count in counts.items():
        totals[people[pk].same_as_id or pk] += count
    return [(people[pk], count) for pk, count in totals.most_common()]

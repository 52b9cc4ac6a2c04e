"""Keeping a project's analysis and audit, each with its age."""

import hashlib
import json
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from adjudicate.dashboard.analysis import analyse, fingerprint
from adjudicate.items.live import item_snapshots
from adjudicate.models import Finding
from adjudicate.snapshots import ItemSnapshot
from adjudicate.statistics.audit import Pair, audit
from adjudicate.summary import Summary
from annotate.jobs import open_jobs, start_job
from annotate.models import Item, Member, Project, Vote
from annotate.tasks import Task
from tercet.errors import TercetError
from tercet.jobs.models import Job

_AT_ONCE_ITEMS = 2000
_AT_ONCE_VOTES = 6000
_AT_MOST_EVERY = timedelta(seconds=30)


def find(project: Project, kind: str) -> Finding | None:
    return Finding.objects.filter(project=project, kind=kind).first()


def keep(project: Project, kind: str, data: dict[str, Any], *, state: str = "") -> Finding:
    values = {"data": data, "fingerprint": state, "made": timezone.now()}
    Finding.objects.bulk_create(
        [Finding(project=project, kind=kind, **values)],
        update_conflicts=True,
        unique_fields=["project", "kind"],
        update_fields=list(values),
    )
    return Finding.objects.get(project=project, kind=kind)


def forget_names(project: Project, names: list[str]) -> None:
    Finding.objects.filter(project=project, kind="analysis").delete()
    if found := find(project, "audit"):
        found.data["by_author"] = [part for part in found.data["by_author"] if part["name"] not in names]
        found.save(update_fields=["data"])


def current_analysis(
    project: Project, summary: Summary, members: list[Member]
) -> tuple[Finding | None, bool]:
    """The latest analysis, and whether it is up to date. A stale one is renewed, now or in the background."""
    state, found = fingerprint(summary, members), find(project, "analysis")
    if found and found.fingerprint == state:
        return found, True
    if summary.items <= _AT_ONCE_ITEMS and summary.votes <= _AT_ONCE_VOTES:
        return keep(project, "analysis", analyse(project), state=state), True
    jobs = Job.objects.filter(scope=project.scope, kind="analysis")
    if not jobs.filter(Q(state=Job.State.OPEN) | Q(touched__gt=timezone.now() - _AT_MOST_EVERY)).exists():
        jobs.delete()
        start_job(project, "analysis", title="Working out the figures", long=True, params={"state": state})
    return found, False


def start_audit(project: Project) -> Job:
    check_auditable(project)
    return next(iter(open_jobs(project, "audit")), None) or start_job(
        project, "audit", title="Auditing", long=True
    )


def check_auditable(project: Project) -> None:
    if len(project.task.fields) < 2:
        raise TercetError(
            "The audit guesses a label from one text of a pair, and this task has a single text."
        )


def audit_project(project: Project) -> Finding:
    written = Vote.objects.filter(item__project=project, by_author=True).values_list("item", "voter__name")
    authors = dict(written.iterator(5000))
    pairs = [
        _pair(entry, project.task, author=authors.get(pk) or "")
        for pk, _, entry in item_snapshots(project, Item.of(project), with_votes=False)
        if entry.verdict.label is not None
    ]
    if not pairs:
        raise TercetError("No item has a label yet, so there is nothing to audit.")
    return keep(project, "audit", audit(pairs), state=_audited(pairs))


def audit_for_card(finding: Finding) -> dict[str, Any]:
    """With its date, and without the authors' names."""
    kept = {name: value for name, value in finding.data.items() if name != "by_author"}
    return kept | {"date": f"{finding.made:%Y-%m-%d}"}


def audit_of(project: Project, entries: Iterable[ItemSnapshot]) -> dict[str, Any] | None:
    """The project's audit, if it was made of these very texts and labels."""
    finding = find(project, "audit")
    pairs = (_pair(entry, project.task) for entry in entries if entry.verdict.label is not None)
    return audit_for_card(finding) if finding and finding.fingerprint == _audited(pairs) else None


def _pair(entry: ItemSnapshot, task: Task, *, author: str = "") -> Pair:
    assert entry.verdict.label is not None
    *others, last = (entry.fields[field.name] for field in task.fields)
    label = task.judged.labels[entry.verdict.label].heading
    return Pair(entry.id, "\n".join(others), last, label, entry.source, author)


def _audited(pairs: Iterable[Pair]) -> str:
    digest = hashlib.sha256()
    for pair in pairs:
        digest.update(json.dumps([pair.id, pair.premise, pair.hypothesis, pair.label, pair.source]).encode())
    return digest.hexdigest()

"""Auditing a project's items, and what a dataset card may say of the audit."""

import hashlib
import json
from collections.abc import Iterable

from adjudicate.dashboard.findings import find, keep
from adjudicate.items.live import item_snapshots
from adjudicate.models import Finding
from adjudicate.snapshots import ItemSnapshot
from adjudicate.statistics.audit import Audit, CardAudit, Pair, audit
from annotate.activity import Actor, record
from annotate.models import Item, Project, Vote
from annotate.tasks import Task
from tercet.errors import TercetError


def check_auditable(project: Project) -> None:
    if len(project.task.fields) < 2:
        raise TercetError(
            "The audit guesses a label from one text of a pair, and this task has a single text."
        )


def audit_project(project: Project, *, by: Actor | None = None) -> Finding:
    written = Vote.objects.filter(item__project=project, by_author=True).values_list("item", "voter__name")
    authors = dict(written.iterator(5000))
    pairs = [
        _pair(item, project.task, author=authors.get(pk) or "")
        for pk, _, item in item_snapshots(project, Item.of(project), with_votes=False)
        if item.verdict.label is not None
    ]
    if not pairs:
        raise TercetError("No item has a label yet, so there is nothing to audit.")
    finding = keep(project, "audit", audit(pairs), state=_fingerprint(pairs))
    record(by, "Auditing", project=project)
    return finding


def audit_for_card(finding: Finding) -> CardAudit:
    """With its date, and without the authors' names."""
    found: Audit = finding.data
    return {
        "total": found["total"],
        "count": found["count"],
        "accuracy": found["accuracy"],
        "commonest": found["commonest"],
        "above_chance": found["above_chance"],
        "labels": found["labels"],
        "by_source": found["by_source"],
        "near_duplicates": found["near_duplicates"],
        "near_duplicate_examples": found["near_duplicate_examples"],
        "date": f"{finding.made:%Y-%m-%d}",
    }


def audit_of(project: Project, items: Iterable[ItemSnapshot]) -> CardAudit | None:
    """The project's audit, if it was made of these very texts and labels."""
    finding = find(project, "audit")
    pairs = (_pair(item, project.task) for item in items if item.verdict.label is not None)
    if finding and finding.fingerprint == _fingerprint(pairs):
        return audit_for_card(finding)
    return None


def _pair(item: ItemSnapshot, task: Task, *, author: str = "") -> Pair:
    assert item.verdict.label is not None
    *others, last = (item.fields[field.name] for field in task.fields)
    heading = task.judged.labels[item.verdict.label].heading
    return Pair(item.id, "\n".join(others), last, heading, item.source, author)


def _fingerprint(pairs: Iterable[Pair]) -> str:
    digest = hashlib.sha256()
    for pair in pairs:
        digest.update(json.dumps([pair.id, pair.premise, pair.hypothesis, pair.label, pair.source]).encode())
    return digest.hexdigest()

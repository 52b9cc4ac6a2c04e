"""What a release holds, and how it differs from the last."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from adjudicate.dashboard.findings import audit_of
from adjudicate.items.live import uncounted
from adjudicate.models import Release
from adjudicate.releases.reading import CHANGES, release_snapshots
from adjudicate.snapshots import ItemSnapshot
from adjudicate.splits import in_usual_order
from adjudicate.stored_form import group_to_stored
from adjudicate.summary import Group
from annotate.models import Item
from annotate.sameness import sameness
from annotate.tasks import Task
from tercet.base.text import quote

_SHARED_SHOWN = 20


def release_facts(
    release: Release, last: Release | None, *, snapshots: Callable[[], Iterator[ItemSnapshot]]
) -> dict[str, Any]:
    task = release.project.task
    groups: Counter[Group] = Counter()
    splits: defaultdict[str, list[int]] = defaultdict(lambda: [0] * (len(task.judged.labels) + 1))
    for entry in snapshots():
        groups[entry.group] += 1
        splits[entry.split][-1 if entry.verdict.label is None else entry.verdict.label] += 1
    shared = list(_shared_sentences(snapshots(), task)) if len(splits) > 1 else []
    return {
        "groups": [group_to_stored(group, items=items) for group, items in groups.items()],
        "splits": [[split, splits[split]] for split in in_usual_order(splits)],
        "pending": Item.of(release.project).count() - groups.total(),
        **uncounted(release.project),
        "shared_sentences": len(shared),
        "shared_examples": shared[:_SHARED_SHOWN],
        "audit": audit_of(release.project, snapshots()),
        "changes": _changes(release, last, snapshots()) if last else None,
    }


def _shared_sentences(entries: Iterator[ItemSnapshot], task: Task) -> Iterator[str]:
    words = {target.word for target in task.targets.values()}
    first_seen: dict[int, tuple[str, str] | None] = {}
    for entry in entries:
        for text in (entry.fields[field.name] for field in task.fields if field.name not in words):
            first = first_seen.setdefault(sameness(text), (entry.split, entry.id))
            if first and first[0] != entry.split:
                first_seen[sameness(text)] = None
                yield f"{quote(text, limit=80)} is in item {first[1]} ({first[0]}) and item {entry.id} ({entry.split})."


def _changes(release: Release, last: Release, entries: Iterator[ItemSnapshot]) -> dict[str, int]:
    before = {
        entry.id: (entry.verdict, entry.split, hash((entry.ruling, *entry.votes)))
        for entry in release_snapshots(last)
    }
    changes = Counter(dict.fromkeys(CHANGES, 0))
    for entry in entries:
        if not (old := before.pop(entry.id, None)):
            changes["added"] += 1
            continue
        changes["with another verdict"] += old[0] != entry.verdict
        changes["in another split"] += old[1] != entry.split
        changes["with other votes or another ruling"] += old[0] == entry.verdict and old[2] != hash(
            (entry.ruling, *entry.votes)
        )
    return {**changes, "removed": len(before), "manual": release.manual != last.manual, "since": last.number}

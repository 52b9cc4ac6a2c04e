"""What a release holds, and how it differs from the last."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from adjudicate.dashboard.auditing import audit_of
from adjudicate.items.live import uncounted
from adjudicate.models import Release
from adjudicate.releases.reading import release_snapshots
from adjudicate.releases.stored_facts import Changes, Facts
from adjudicate.snapshots import ItemSnapshot
from adjudicate.splits import in_usual_order
from adjudicate.stored_form import group_to_stored
from adjudicate.summary import Group
from adjudicate.verdicts import Verdict
from annotate.models import Item
from annotate.sameness import sameness
from annotate.tasks import Task
from tercet.base.text import quote

_SHARED_SHOWN = 20


class _Sighting(NamedTuple):
    split: str
    id: str


class _Compared(NamedTuple):
    """As much of an item as it takes to tell how it has changed."""

    verdict: Verdict
    split: str
    votes_and_ruling: int  # their hash


def release_facts(
    release: Release, last: Release | None, *, snapshots: Callable[[], Iterator[ItemSnapshot]]
) -> Facts:
    project = release.project
    undecided = len(project.task.judged.labels)  # counted after the last label
    groups: Counter[Group] = Counter()
    splits: defaultdict[str, list[int]] = defaultdict(lambda: [0] * (undecided + 1))
    for item in snapshots():
        groups[item.group] += 1
        label = undecided if item.verdict.label is None else item.verdict.label
        splits[item.split][label] += 1
    shared = list(_shared_sentences(snapshots(), project.task)) if len(splits) > 1 else []
    left_out = uncounted(project)
    return {
        "groups": [group_to_stored(group, items=items) for group, items in groups.items()],
        "splits": [(split, splits[split]) for split in in_usual_order(splits)],
        "pending": Item.of(project).count() - groups.total(),
        "excluded": left_out["excluded"],
        "stranded": left_out["stranded"],
        "set_aside": left_out["set_aside"],
        "votes_left_out": left_out["votes_left_out"],
        "shared_sentences": len(shared),
        "shared_examples": shared[:_SHARED_SHOWN],
        "audit": audit_of(project, snapshots()),
        "changes": _changes(release, last, snapshots()) if last else None,
    }


def _shared_sentences(items: Iterator[ItemSnapshot], task: Task) -> Iterator[str]:
    words = {target.word for target in task.targets.values()}
    sentence_fields = [field.name for field in task.fields if field.name not in words]
    first_seen: dict[int, _Sighting | None] = {}  # None once the sentence has been reported
    for item in items:
        here = _Sighting(item.split, item.id)
        for name in sentence_fields:
            text = item.fields[name]
            first = first_seen.setdefault(sameness(text), here)
            if first and first.split != item.split:
                first_seen[sameness(text)] = None
                sentence = quote(text, limit=80)
                yield f"{sentence} is in item {first.id} ({first.split}) and item {item.id} ({item.split})."


def _changes(release: Release, last: Release, items: Iterator[ItemSnapshot]) -> Changes:
    unmatched = {item.id: _compared(item) for item in release_snapshots(last)}
    changes: Changes = {
        "added": 0,
        "removed": 0,
        "with another verdict": 0,
        "in another split": 0,
        "with other votes or another ruling": 0,
        "manual": release.manual != last.manual,
        "since": last.number,
    }
    for item in items:
        before = unmatched.pop(item.id, None)
        if before is None:
            changes["added"] += 1
            continue
        now = _compared(item)
        if now.split != before.split:
            changes["in another split"] += 1
        if now.verdict != before.verdict:
            changes["with another verdict"] += 1
        elif now.votes_and_ruling != before.votes_and_ruling:
            changes["with other votes or another ruling"] += 1
    changes["removed"] = len(unmatched)
    return changes


def _compared(item: ItemSnapshot) -> _Compared:
    return _Compared(item.verdict, item.split, hash((item.ruling, *item.votes)))

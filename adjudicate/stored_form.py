"""How a release stores an item: the text that its checksum is made of.

Every key is spelt out here, so that no Python name can change these bytes. Format 1 has no key that names it.
To store more, add a format with a `"format"` key, and keep writing format 1 for items that need no more:
otherwise every project would seem to have changed since its last release.
"""

import json
from typing import Any

from adjudicate.snapshots import ItemSnapshot, VoteSnapshot
from adjudicate.summary import Group
from adjudicate.verdicts import Status, Verdict
from annotate.imported import Given
from tercet.errors import TercetError

_FORMAT = 1
_encode = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode


def to_stored(item: ItemSnapshot) -> str:
    verdict = {
        "status": item.verdict.status.value,
        "label": item.verdict.label,
        "given": item.verdict.given,
        "ruled": item.verdict.ruled,
    }
    votes = [
        {
            "voter": vote.voter,
            "label": vote.label,
            "by_author": vote.by_author,
            "counted": vote.counted,
            "time": vote.time,
            "seconds": vote.seconds,
            "manual": vote.manual,
            "set_aside": vote.set_aside,
        }
        for vote in item.votes
    ]
    return _encode(
        {
            "id": item.id,
            "source": item.source,
            "split": item.split,
            "fields": item.fields,
            "tally": item.tally,
            "wanted": item.wanted,
            "verdict": verdict,
            "ballots": votes,
            "first": item.first,
            "score": item.score,
            "ruling": item.ruling,
        }
    )


def from_stored(text: str) -> ItemSnapshot:
    stored = json.loads(text)
    if stored.get("format", _FORMAT) != _FORMAT:
        raise TercetError("This release was made by a later Tercet. Upgrade this one first.")
    verdict = Verdict(
        status=Status(stored["verdict"]["status"]),
        label=stored["verdict"]["label"],
        given=stored["verdict"]["given"],
        ruled=stored["verdict"]["ruled"],
    )
    votes = [
        VoteSnapshot(
            voter=vote["voter"],
            label=vote["label"],
            by_author=vote["by_author"],
            counted=vote["counted"],
            time=vote["time"],
            seconds=vote["seconds"],
            manual=vote["manual"],
            set_aside=vote["set_aside"],
        )
        for vote in stored["ballots"]
    ]
    return ItemSnapshot(
        id=stored["id"],
        source=stored["source"],
        split=stored["split"],
        fields=stored["fields"],
        tally=tuple(stored["tally"]),
        wanted=stored["wanted"],
        verdict=verdict,
        votes=votes,
        first=tuple(stored["first"]) if stored["first"] else None,
        score=stored["score"],
        ruling=stored["ruling"],
    )


def group_to_stored(group: Group, *, items: int) -> list[Any]:
    """A row of a release's facts: what some of its items have in common, and how many they are."""
    given = [group.given.status, group.given.label] if group.given else None
    first = list(group.first) if group.first else None
    return [group.source, list(group.tally), group.wanted, given, first, group.ruling, items]


def group_from_stored(row: list[Any]) -> tuple[Group, int]:
    source, tally, wanted, given, first, ruling, items = row
    group = Group(
        source=source,
        tally=tuple(tally),
        wanted=wanted,
        given=Given(status=given[0], label=given[1]) if given else None,
        first=tuple(first) if first else None,
        ruling=ruling,
    )
    return group, items

"""The bytes that a release's checksum is made of. The texts here are as version 0.1.0 wrote them."""

import pytest

from adjudicate.snapshots import ItemSnapshot, VoteSnapshot
from adjudicate.stored_form import from_stored, group_from_stored, group_to_stored, to_stored
from adjudicate.summary import Group
from adjudicate.verdicts import Status, Verdict
from annotate.imported import Given
from tercet.errors import TercetError

ITEM = ItemSnapshot(
    id="a1",
    source="Správy",
    split="test",
    fields={"premise": 'Pes "spí".\n', "hypothesis": "🐕"},
    tally=(0, 3, 2),
    wanted=5,
    verdict=Verdict(Status.MAJORITY, 1),
    votes=[VoteSnapshot("voter-4", 1, True, False, "2026-12-26T08:00:38Z", 4.5, 2, True)],
    first=(0, 1, 2),
    score=2.5,
    ruling=2,
)
TEXT = (
    '{"ballots":[{"by_author":true,"counted":false,"label":1,"manual":2,"seconds":4.5,"set_aside":true,'
    '"time":"2026-12-26T08:00:38Z","voter":"voter-4"}],"fields":{"hypothesis":"🐕","premise":"Pes \\"spí\\".\\n"},'
    '"first":[0,1,2],"id":"a1","ruling":2,"score":2.5,"source":"Správy","split":"test","tally":[0,3,2],'
    '"verdict":{"given":false,"label":1,"ruled":false,"status":"majority"},"wanted":5}'
)


def test_an_item_is_stored_as_these_bytes():
    assert to_stored(ITEM) == TEXT
    assert from_stored(TEXT) == ITEM


def test_a_later_format_is_refused():
    with pytest.raises(TercetError, match="later Tercet"):
        from_stored('{"format":2}')


def test_a_group_of_items_is_stored_in_this_order():
    group = Group(source="News", tally=(0, 0), wanted=3, given=Given("gold", 1), first=(2, 1))
    row = ["News", [0, 0], 3, ["gold", 1], [2, 1], None, 7]
    assert group_to_stored(group, items=7) == row
    assert group_from_stored(row) == (group, 7)

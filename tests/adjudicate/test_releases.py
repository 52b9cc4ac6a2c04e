import random
from collections import Counter, defaultdict

import pytest
from django.db import IntegrityError, transaction

from adjudicate.models import Release, ReleasedItem
from adjudicate.releases.freezing import make_release
from adjudicate.releases.reading import describe_release, release_snapshots, split_sizes
from adjudicate.splits import assign_splits, parse_shares
from annotate.models import Item
from annotate.training.manual import save_manual
from tercet.errors import TercetError
from tercet.exporting.datasets import gather
from tests.support import import_rows, pairs

SHARES = [("train", 0.6), ("validation", 0.2), ("test", 0.2)]


def finished(count, **columns):
    return pairs(count, votes=["n", "n"], **columns)


def test_a_release_holds_the_finished_items_and_never_changes(project, caller):
    import_rows(project, pairs(1, votes=["e"]) + pairs(1, premise="Pending."))
    ann = caller("Ann")
    held = next(a for a in ann.next(2)["assignments"] if a["fields"]["premise"] == "Premise 0.")
    ann.vote(held, "Neutral")
    release = make_release(project).release
    (entry,) = before = list(release_snapshots(release))
    assert (entry.split, entry.tally, entry.verdict[:2]) == ("test", (1, 2, 0, 0), ("majority", 1))
    assert ann.vote(held, "Neutral").status_code == 200
    assert ann.vote(held, "Entailment").status_code == 409
    ann.drain(), caller("Ben").drain()
    save_manual(project, text="New", examples=[])
    second = make_release(project).release
    assert list(release_snapshots(release)) == before
    assert "Since release 1: 1 item added, a new manual." in describe_release(second)
    assert second.checksum != release.checksum


def test_the_database_refuses_to_alter_a_release_and_a_loss_is_noticed(project):
    import_rows(project, finished(2))
    release = make_release(project).release
    for change in (lambda: Release.objects.update(manual=9), lambda: ReleasedItem.objects.update(entry="{}")):
        with pytest.raises(IntegrityError, match="never changes"), transaction.atomic():
            change()
    release.items.first().delete()
    with pytest.raises(TercetError, match="no longer matches its checksum"):
        gather(project, release)


def test_releasing_again_with_no_change_makes_no_release(project):
    with pytest.raises(TercetError, match="No item is finished"):
        make_release(project)
    import_rows(project, finished(2))
    release = make_release(project).release
    assert make_release(project) == (release, False)
    assert (Release.objects.count(), set(Item.objects.values_list("frozen_in", flat=True))) == (1, {1})


def test_a_failed_release_freezes_and_assigns_nothing(project):
    import_rows(project, finished(10))
    with pytest.raises(ZeroDivisionError):
        make_release(project, shares=SHARES, progress=lambda done, total: 1 / 0)
    assert (Release.objects.count(), set(Item.objects.values_list("frozen_in", "split"))) == (0, {(None, "")})


def test_a_split_once_assigned_holds_and_keeps_its_premise(project):
    import_rows(project, finished(20))
    assert split_sizes(make_release(project).release) == {"test": 20}
    second = make_release(project, shares=SHARES, seed=3).release
    assert split_sizes(second) == {"train": 12, "validation": 4, "test": 4}
    homes = {entry.fields["premise"]: entry.split for entry in release_snapshots(second)}
    import_rows(project, finished(30, hypothesis="Another {}."))
    third = make_release(project, seed=99).release
    assert split_sizes(third) == {"train": 30, "validation": 10, "test": 10}
    assert all(
        entry.split == homes.get(entry.fields["premise"], entry.split) for entry in release_snapshots(third)
    )


def test_imported_splits_are_kept_and_shared_sentences_reported(project, lead):
    import_rows(project, finished(2), split="train")
    import_rows(project, finished(1, hypothesis="Else."), split="test")
    page = lead.post("/projects/pairs/releases/", follow=True).text
    assert "3 items: 2 train, 1 test" in page
    assert "&quot;Premise 0.&quot; is in item 1 (train) and item 3 (test)" in page


def test_splits_are_stratified_and_follow_the_seed():
    chance = random.Random(0)
    items = [
        (group, chance.choices("abc", [7, 2, 1])[0], "")
        for group in range(400)
        for _ in range(chance.randint(1, 4))
    ]
    chosen = assign_splits(items, shares=SHARES, seed=1)
    held = defaultdict(Counter)
    for group, label, _ in items:
        held[label][chosen[group]] += 1
    for by_split in held.values():
        assert [by_split[name] / by_split.total() for name, _ in SHARES] == pytest.approx(
            [0.6, 0.2, 0.2], abs=0.02
        )
    assert (
        chosen == assign_splits(items, shares=SHARES, seed=1) != assign_splits(items, shares=SHARES, seed=2)
    )


@pytest.mark.parametrize(
    "text", ["train=80,test=20", "Train 80%, test 20%", "train=0.8; test=0.2", "train: 0,8 test: 0,2"]
)
def test_shares_as_people_type_them(text):
    assert parse_shares(text) == [("train", 0.8), ("test", 0.2)]


@pytest.mark.parametrize(
    "text", ["80/10/10", "train=80", "train=80,train=20", "train=120,test=-20", "all=100"]
)
def test_shares_that_divide_nothing_are_refused(text):
    with pytest.raises(TercetError):
        parse_shares(text)

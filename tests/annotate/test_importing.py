from datetime import timedelta

import pytest
from django.utils import timezone

from adjudicate.items.live import project_summary
from adjudicate.releases.freezing import make_release
from annotate.items.importing import import_file
from annotate.items.undoing import undo_import
from annotate.models import Import, Item, Member, Slot, Vote
from annotate.reading import ReadError
from tercet.errors import TercetError
from tests.support import FIXTURES, import_rows, pairs, write_jsonl


def stored():
    return [model.objects.count() for model in (Import, Item, Vote, Slot, Member)]


def test_each_item_gets_a_slot_for_every_missing_vote(project):
    import_file(project, FIXTURES / "to-label.csv")
    assert stored() == [1, 12, 12, 24, 1]
    assert set(Vote.objects.values_list("place", "by_author")) == {(1, True)}
    assert set(Slot.objects.values_list("place", flat=True)) == {2, 3}


def test_a_final_file_invents_no_votes_and_stays_out_of_agreement(project):
    import_file(project, FIXTURES / "gold.csv")
    figures = project_summary(project).as_json()
    assert [figures[name] for name in ("gold", "majority", "undecided", "given", "votes")] == [8, 3, 1, 12, 0]
    assert figures["agreement"]["fleiss_kappa"]["value"] is None
    assert stored() == [1, 12, 0, 0, 0]


def test_one_bad_row_imports_nothing(project):
    with pytest.raises(ReadError):
        import_file(project, FIXTURES / "bad-rows.csv")
    assert stored() == [0] * 5


def test_a_dry_run_imports_nothing(project):
    assert import_file(project, FIXTURES / "votes.csv", dry_run=True).report.votes == 36
    assert stored() == [0] * 5


def test_the_same_file_twice_adds_nothing(project):
    assert import_file(project, FIXTURES / "votes.csv").repeats is None
    assert import_file(project, FIXTURES / "votes.csv").repeats.name == "votes.csv"
    assert Item.objects.count() == 12


def test_ids_are_permanent_and_never_shared(project):
    import_rows(project, [{**row, "id": key} for row, key in zip(pairs(3), ["", "1", "4"], strict=True)])
    import_rows(project, pairs(2, premise="Another {}."))
    assert list(Item.objects.order_by("number").values_list("key", flat=True)) == ["#1", "1", "4", "#4", "5"]
    with pytest.raises(ReadError, match="row 1: The project already has an item with this id"):
        import_rows(project, pairs(1, id="5"))


def test_a_marked_number_that_was_imported_as_an_id_is_not_given_again(project):
    import_rows(project, [{**row, "id": key} for row, key in zip(pairs(2), ["3", "#3"], strict=True)])
    import_rows(project, pairs(1, premise="Another."))
    assert Item.objects.get(number=3).key == "##3"


def test_an_import_is_invisible_until_it_ends_and_vanishes_if_it_fails(project, caller, tmp_path):
    ann = caller("Ann")

    def look_and_fail(done, total):
        assert Item.objects.count() == done < total
        assert project_summary(project).items == 0
        assert ann.next()["assignments"] == []
        with pytest.raises(TercetError, match="Another file is being imported"):
            import_file(project, FIXTURES / "votes.csv")
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        import_file(project, write_jsonl(tmp_path / "long.jsonl", pairs(4100)), progress=look_and_fail)
    assert stored() == [0, 0, 0, 0, 1]


def test_a_killed_import_is_cleared_by_the_next(project):
    import_file(project, FIXTURES / "to-label.csv")
    Import.objects.update(done=False, touched=timezone.now() - timedelta(minutes=5))
    import_rows(project, pairs(2))
    assert stored() == [1, 2, 2, 4, 1]
    assert sorted(Item.objects.values_list("number", flat=True)) == [1, 2]


def test_an_import_is_undone_until_someone_votes(project, caller, lead):
    import_rows(project, pairs(1))
    ann = caller("Ann")
    held = ann.take()
    lead.post(f"/projects/pairs/imports/{Import.objects.get().pk}/undo/")
    assert stored() == [0, 0, 0, 0, 2]
    assert ann.vote(held).status_code == 404
    import_rows(project, pairs(1))
    ann.drain()
    page = lead.post(f"/projects/pairs/imports/{Import.objects.get().pk}/undo/", follow=True).text
    assert "cannot be undone: its items have 1 vote cast here" in page
    assert Item.of(project).count() == 1


def test_a_released_import_stays(project):
    import_file(project, FIXTURES / "gold.csv")
    make_release(project)
    with pytest.raises(TercetError, match="in a release"):
        undo_import(Import.objects.get())
    assert Item.of(project).count() == 12


def test_a_file_that_grew_can_add_only_its_new_pairs(project):
    import_rows(project, pairs(3, id="x{}"))
    report, _ = import_rows(project, pairs(5, id="x{}"), only_new=True)
    assert (report.items, report.votes, Import.objects.latest("pk").item_count) == (2, 2, 2)
    assert list(Item.objects.order_by("number").values_list("key", flat=True)) == [f"x{n}" for n in range(5)]

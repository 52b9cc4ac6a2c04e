import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.models import Item, Slot, Vote
from annotate.people.members import set_active
from annotate.people.staffing import shortfall
from annotate.people.voters import link_voter
from tercet.errors import TercetError
from tests.support import expire_reservations, import_rows, pairs


def test_next_returns_what_is_held_before_it_reserves_more(project, caller):
    import_rows(project, pairs(10))
    ann = caller("Ann")
    two = ann.next(2)["assignments"]
    five = ann.next(5)["assignments"]
    assert five[:2] == two == ann.next(2)["assignments"]
    assert len({assignment["fields"]["premise"] for assignment in five}) == 5
    assert Slot.objects.filter(holder=ann.member).count() == 5
    assert [ann.ask(count).status_code for count in (0, 6, "x")] == [400] * 3


def test_everyone_is_served_each_item_once(project, caller):
    import_rows(project, pairs(6))
    expected = [f"Premise {n}." for n in range(6)]
    assert sorted(caller("Ann").drain()) == sorted(caller("Ben").drain()) == expected
    assert caller("Cyril").next() == {"state": "done", "assignments": []}
    assert set(Item.objects.values_list("tally", "counted")) == {("0,3,0,0", 3)}


def test_waiting_ends_when_a_reservation_expires(project, caller):
    import_rows(project, pairs(1))
    ann, ben, cyril = map(caller, ["Ann", "Ben", "Cyril"])
    ann.drain()
    ben.take()
    assert (ann.next()["state"], cyril.next()["state"]) == ("done", "waiting")
    expire_reservations()
    assert cyril.drain() == ["Premise 0."]
    assert ben.next()["state"] == "done"


def test_items_imported_later_are_found_behind_the_cursor(project, caller):
    import_rows(project, pairs(20))
    ann = caller("Ann")
    ann.drain()
    import_rows(project, pairs(20, premise="Later {}."))
    assert len(ann.drain()) == 20


def test_a_skipped_item_goes_to_someone_else(project, caller):
    import_rows(project, pairs(1, votes=["n"]))
    ann = caller("Ann")
    ben = caller("Ben")
    skipped = ann.take()
    assert ben.next()["state"] == "waiting"
    assert ann.skip(skipped).status_code == 200
    assert ben.drain() == ["Premise 0."]
    assert ann.next()["state"] == "done"


def test_skipped_items_come_back_last_and_in_turn(project, caller):
    import_rows(project, pairs(4))
    ann = caller("Ann")
    first, second, *fresh = ann.next(4)["assignments"]
    ann.skip(first), ann.skip(second)
    assert ann.next(5)["assignments"] == fresh
    for assignment in fresh:
        ann.vote(assignment)
    assert ann.take() == {**first, "skipped": True}
    ann.skip(first)
    assert ann.take()["id"] == second["id"]


def test_deactivating_frees_reservations_and_keeps_votes(project, caller, lead):
    import_rows(project, pairs(2, votes=["n"]))
    ann = caller("Ann")
    voted, held = ann.next(2)["assignments"]
    ann.vote(voted)
    set_active(ann.member, active=False, by=lead.member)
    assert (ann.ask().status_code, ann.vote(held).status_code) == (401, 401)
    assert caller("Ben").drain() == [held["fields"]["premise"]]
    assert Vote.objects.filter(voter=ann.member, place=3).count() == 1


def test_an_author_is_not_served_their_own_items(project, caller):
    import_rows(project, pairs(3, label="n", author="Eva"), label_is="author")
    import_rows(project, pairs(1, premise="By Jan.", label="n", author="Jan"), label_is="author")
    eva = caller("Eva K.")
    eva.next(5)
    link_voter(project.members.get(name="Eva"), member=eva.member)
    assert eva.drain() == ["By Jan."]


def test_linking_late_uncounts_the_authors_second_vote(project, caller):
    import_rows(project, pairs(2))
    eva = caller("Eva")
    voted, held = eva.next(2)["assignments"]
    eva.vote(voted, "Other")
    assert link_voter(project.members.get(role=""), member=eva.member) == 1
    eva.vote(held, "Other")
    assert eva.next()["state"] == "done"
    assert set(Item.objects.values_list("tally", flat=True)) == {"0,1,0,0"}
    assert (Slot.objects.count(), eva.member.votes.count()) == (4, 2)


def test_two_voters_of_one_item_cannot_be_one_member(project, caller):
    import_rows(project, pairs(1, annotator1="n"))
    eva = caller("Eva").member
    link_voter(project.members.get(name="author"), member=eva)
    with pytest.raises(TercetError, match="cannot be one person"):
        link_voter(project.members.get(name="annotator1"), member=eva)


def test_the_shortfall_counts_items_and_people(project, caller, lead):
    import_rows(project, pairs(3) + pairs(2, premise="No author {}.", author=None))
    assert shortfall(project) == (5, 3)
    ann = caller("Ann")
    _ = caller("Ben")
    assert shortfall(project) == (2, 1)
    ann.drain()
    assert shortfall(project) == (2, 1)
    set_active(ann.member, active=False, by=lead.member)
    assert shortfall(project) == (2, 1)
    link_voter(project.members.get(role=""), member=caller("Cyril").member)
    assert shortfall(project) == (0, 0)


def test_a_linked_author_is_no_help_with_their_own_items(project, caller):
    import_rows(project, pairs(3))
    caller("Ann")
    link_voter(project.members.get(role=""), member=caller("Eva").member)
    assert shortfall(project) == (3, 1)


def test_queries_do_not_grow_with_the_project(project, caller):
    def queries(name):
        person = caller(name)
        with CaptureQueriesContext(connection) as captured:
            person.vote(person.take())
        return len(captured)

    import_rows(project, pairs(3))
    few = queries("Ann")
    import_rows(project, pairs(300, premise="More {}."))
    assert queries("Ben") == few


def test_undoing_a_mistaken_link_lets_the_votes_count_again(project, caller):
    import_rows(project, pairs(2))
    ann = caller("Ann")
    author = project.members.get(role="")
    ann.drain()
    link_voter(author, member=ann.member)
    link_voter(author, member=None)
    assert set(Item.objects.values_list("counted", flat=True)) == {2}

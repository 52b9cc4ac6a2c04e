import pytest
from django.db import IntegrityError, transaction
from django.test import Client

from annotate.models import Item, Vote
from annotate.people.members import add_member
from annotate.projects import create_project
from tests.support import Caller, expire_reservations, import_rows, pairs


@pytest.fixture
def ann(project, caller):
    import_rows(project, pairs(1))
    return caller("Ann")


def tally():
    return Item.objects.get().counts


def test_sending_a_vote_again_changes_nothing(ann):
    assignment = ann.take()
    for more in [{"seconds": 4.2}, {}, {"revision": 1, "seconds": 9}]:
        assert ann.vote(assignment, "Other", **more).json() == {"label": "Other", "revision": 1}
    vote = ann.member.votes.get()
    assert (tally(), vote.seconds, vote.changes.count()) == ((0, 1, 0, 1), 4.2, 0)


def test_a_delayed_retry_cannot_undo_a_correction(ann):
    assignment = ann.take()
    ann.vote(assignment, "Other", revision=1)
    ann.vote(assignment, "Entailment", revision=2)
    assert ann.vote(assignment, "Other", revision=1).json() == {"label": "Entailment", "revision": 2}
    assert tally() == (1, 1, 0, 0)
    assert list(ann.member.votes.get().changes.values_list("label", "revision")) == [(3, 1)]


def test_another_label_with_no_revision_is_a_change(ann):
    assignment = ann.take()
    ann.vote(assignment, "Other")
    ann.vote(assignment, "contradiction")
    assert tally() == (0, 1, 1, 0)


def test_skipping_after_voting_keeps_the_vote(ann):
    assignment = ann.take()
    ann.vote(assignment)
    assert ann.skip(assignment).status_code == 200
    assert (tally(), ann.next()["state"]) == ((0, 2, 0, 0), "done")


def test_a_late_vote_counts_if_a_slot_is_free(ann, caller):
    late = ann.take()
    expire_reservations()
    caller("Ben").drain()
    ann.vote(late, "Other")
    assert tally() == (0, 2, 0, 1)


def test_a_late_vote_whose_place_was_taken_is_kept_uncounted(ann, caller):
    late = ann.take()
    expire_reservations()
    caller("Ben").drain(), caller("Cyril").drain()
    assert ann.vote(late, "Other").json() == {"label": "Other", "revision": 1}
    assert (tally(), ann.member.votes.get().place) == ((0, 3, 0, 0), None)


def test_a_surplus_vote_counts_once_the_other_person_drops_out(ann, caller):
    late = ann.take()
    expire_reservations()
    caller("Ben").drain(), caller("Cyril").take()
    ann.vote(late, "Other")
    assert (tally(), ann.next()["state"]) == ((0, 2, 0, 0), "waiting")
    expire_reservations()
    assert (ann.next()["state"], tally()) == ("done", (0, 2, 0, 1))


@pytest.mark.parametrize(
    "body",
    [
        {"label": "Undecided"},
        {"label": "Maybe"},
        {"label": ""},
        {"label": None},
        {"label": ["Other"]},
        {"revision": 10**20},
        {"seconds": -1},
        {"seconds": "nan"},
    ],
)
def test_a_bad_vote_is_refused_and_stores_nothing(ann, body):
    assert ann.vote(ann.take(), **body).status_code == 400
    assert (tally(), ann.member.votes.count()) == ((0, 1, 0, 0), 0)


def test_nobody_else_can_use_an_assignment(ann, caller, lead, outsider):
    assignment = ann.take()
    url = f"/api/v1/assignments/{assignment['id']}"
    for client, status in [(caller("Ben").client, 404), (lead, 404), (outsider, 404), (Client(), 401)]:
        assert (
            client.put(f"{url}/vote/", {"label": "Other"}, content_type="application/json").status_code
            == status
        )
        assert client.post(f"{url}/skip/").status_code == status
    assert (Vote.objects.count(), ann.take()) == (1, assignment)


def test_a_token_works_in_its_own_project_alone(ann, project):
    elsewhere = Caller(add_member(create_project(slug="other", task=project.task), name="Ann"))
    assert elsewhere.vote(ann.take()).status_code == 404
    assert elsewhere.client.post("/api/v1/projects/pairs/next/").status_code == 404


def test_a_browser_vote_needs_the_csrf_token(ann):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ann.member.user)
    assert browser.post("/api/v1/projects/pairs/next/").status_code == 403


def test_another_persons_tab_is_told_that_it_is_logged_out(ann, log_in):
    ben = log_in("Ben")
    for owner, status in [(ann.member, 401), (ben.member, 200)]:
        assert (
            ben.post("/api/v1/projects/pairs/next/", headers={"X-Tercet-Member": owner.tag}).status_code
            == status
        )


@pytest.mark.parametrize("role", ["lead", "reviewer"])
def test_those_who_see_votes_cast_them_only_by_opting_in(ann, project, caller, role):
    person = caller("Lea", role)
    assert person.ask().status_code == 403
    project.leads_vote = True
    project.save()
    assert person.drain() == ["Premise 0."]


def test_the_database_itself_refuses_a_doubled_or_extra_vote(ann):
    ann.drain()
    item = Item.objects.get()
    for write in [
        lambda: Vote.objects.create(item=item, voter=ann.member, label=0, place=3),
        lambda: Vote.objects.create(item=item, label=0, place=2),
        lambda: Item.objects.update(counted=4),
    ]:
        with pytest.raises(IntegrityError), transaction.atomic():
            write()

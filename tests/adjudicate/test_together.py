"""Review, examples, setting aside and corrections, used together."""

import html
import json
import re

import pytest

from adjudicate.exports.writing import export
from adjudicate.items import review
from adjudicate.items.live import project_summary
from adjudicate.releases.freezing import make_release
from annotate.items.undoing import undo_import
from annotate.models import Item, Slot, Vote
from annotate.people.invites import create_invite, invite_path
from annotate.people.members import add_member
from annotate.people.setting_aside import choose, set_aside
from annotate.people.voters import link_voter
from annotate.projects import create_project
from annotate.training.exercises import add_exercise
from annotate.training.manual import current_manual, save_manual
from tercet.errors import TercetError
from tercet.exporting.datasets import gather
from tercet.jobs import running
from tercet.jobs.models import Job
from tests.support import csv_rows, import_rows, pairs, run_jobs, words

PROJECT = "/projects/pairs"
API = "/api/v1/projects/pairs"


def open_item(client, number=1, page=""):
    """The hidden fields of its form, as a browser would send them back."""
    fields = re.findall(
        r'<input type="hidden" name="(\w+)" value="([^"]*)"',
        client.get(f"{PROJECT}/items/{number}/{page}").text,
    )
    return {name: html.unescape(value) for name, value in fields}


def act(client, action, *, number=1, tab=None, query="", **typed):
    form = (tab or open_item(client, number)) | typed | {"action": action}
    return html.unescape(words(client.post(f"{PROJECT}/items/{number}/review/{query}", form, follow=True)))


def exported(project, tmp_path, **options):
    export(gather(project, **options), tmp_path / "gold.jsonl")
    return [json.loads(line) for line in (tmp_path / "gold.jsonl").read_text().splitlines()]


def verdicts(project, tmp_path):
    return [(row["Label"], row["Gold"]) for row in exported(project, tmp_path, rulings=True)]


def waiting(project):
    return list(review.review_queue(project).values_list("number", flat=True))


@pytest.fixture
def voters(project, caller):
    """One majority item: its author and Ann say Neutral, and Ben says Other."""
    import_rows(project, pairs(1))
    people = {}
    for name, label in (("Ann", "Neutral"), ("Ben", "Other")):
        person = people[name] = caller(name)
        person.pair = person.take()
        person.vote(person.pair, label)
    return people


def test_a_vote_on_an_example_cannot_be_changed(project, voters, lead, client, tmp_path):
    ben = voters["Ben"]
    act(lead, "example", label="Neutral", reason="It may be so.")
    client.force_login(ben.member.user)
    page = client.post(f"{PROJECT}/mine/", {"id": ben.pair["id"], "label": "Neutral"}, follow=True)
    assert verdicts(project, tmp_path) == [("Neutral", "No")]
    assert "takes no new or changed votes" in page.text
    assert "<select" not in page.text
    assert [ben.vote(ben.pair, label).status_code for label in ("Neutral", "Other")] == [409, 200]


def test_a_pair_with_an_examples_texts_is_not_labelled(project, lead, caller):
    import_rows(project, pairs(2))
    ann = caller("Ann")
    held = next(pair for pair in ann.next(2)["assignments"] if pair["fields"]["premise"] == "Premise 0.")
    example = {"fields": held["fields"], "label": "Other", "reason": "Unrelated."}
    save_manual(project, text=current_manual(project).text, examples=[example])
    assert ann.vote(held, "Other").status_code == 409
    report, _ = import_rows(project, pairs(1, id="again"))
    assert "Volunteers are shown the answer to 1 item" in " ".join(report.notes)
    assert ann.drain() == ["Premise 1."]


def test_a_practice_pair_ends_the_voting_on_its_texts_whatever_their_case_and_spacing(project, voters, lead):
    texts = {"premise": "PREMISE  0. ", "hypothesis": "Hypothesis 0."}
    add_exercise(project, kind="practice", fields=texts, label=1, reason="It may be so.")
    assert voters["Ben"].vote(voters["Ben"].pair, "Neutral").status_code == 409


def test_an_example_that_was_taken_out_of_the_manual_is_still_not_labelled(project, caller):
    example = {
        "fields": {"premise": "Súd.", "hypothesis": "Hypothesis 0."},
        "label": "Other",
        "reason": "No.",
    }
    for examples in ([example], []):
        save_manual(project, text="A manual.", examples=examples)
    import_rows(project, pairs(1, premise="súd.") + pairs(1, premise="Sud."))
    assert caller("Ann").drain() == ["Sud."]


def test_a_refill_is_no_extra_vote(project, voters, lead, caller, tmp_path):
    extra_voters = [caller("Cyril"), caller("Dana")]
    act(lead, "more")
    for person in extra_voters:
        person.drain("Contradiction")
    set_aside(voters["Ann"].member, aside=True)
    caller("Eva").drain("Entailment")
    export(gather(project, format="votes"), tmp_path / "votes.csv", format="votes")
    marked = {row["voter"] for row in csv_rows(tmp_path / "votes.csv") if row["extra_vote"] == "True"}
    assert marked == {f"voter-{person.member.pk}" for person in extra_voters}
    assert Item.objects.get().first_tally == "1,1,0,1"


def test_a_name_is_not_unlinked_while_it_is_set_aside(project, voters, caller):
    author = project.members.get(name="author")
    eva = caller("Eva").member
    link_voter(author, member=eva)
    set_aside(eva, aside=True)
    with pytest.raises(TercetError, match="Put them back before unlinking"):
        link_voter(author, member=None)


def test_correcting_a_ruled_item_says_that_the_ruling_lapses(project, lead):
    import_rows(project, pairs(1, author=None, label="Other", gold="Yes"))
    act(lead, "rule", label="Neutral", reason="Surely.")
    assert "ruling, which will lapse" in words(lead.get(f"{PROJECT}/items/1/correct/"))
    assert "The ruling on the old text has lapsed" in words(correct(lead, 1))
    assert waiting(project) == [2]


def test_a_ruling_lapses_when_a_vote_changes(project, voters, lead, tmp_path):
    act(lead, "rule", label="Contradiction", reason="Surely.")
    assert (verdicts(project, tmp_path), waiting(project)) == ([("Contradiction", "No")], [])
    voters["Ben"].vote(voters["Ben"].pair, "Neutral")
    assert (verdicts(project, tmp_path), waiting(project)) == ([("Neutral", "Yes")], [1])
    assert "The ruling lapsed Contradiction" in words(lead.get(f"{PROJECT}/review/"))
    act(lead, "accept")
    assert waiting(project) == []


def test_a_ruling_lapses_when_other_votes_make_the_same_tally(project, voters, lead, caller, tmp_path):
    act(lead, "rule", label="Contradiction", reason="Surely.")
    set_aside(voters["Ben"].member, aside=True)
    set_aside(voters["Ben"].member, aside=False)
    assert (verdicts(project, tmp_path), waiting(project)) == ([("Contradiction", "No")], [])
    set_aside(voters["Ben"].member, aside=True)
    caller("Cyril").drain("Other")
    assert (verdicts(project, tmp_path), waiting(project)) == ([("Neutral", "No")], [1])


def test_a_stale_action_is_refused_and_says_what_changed(project, voters, lead, log_in, tmp_path):
    rita = log_in("Rita", "reviewer")
    tab = open_item(lead)
    act(rita, "rule", label="Other", reason="Unrelated.")
    page = act(lead, "accept", tab=tab, query="?from=1", reason="Looks fine")
    assert verdicts(project, tmp_path) == [("Other", "No")]
    assert 'changed while you had it open. Rita ruled (Other): "Unrelated." Look' in page
    assert "Premise 0." in page
    tab = open_item(rita)
    voters["Ann"].vote(voters["Ann"].pair, "Entailment")
    assert "Its votes or its texts are different" in act(rita, "rule", tab=tab, label="Neutral", reason="No.")


def test_a_stale_correction_is_refused_and_keeps_what_was_typed(project, voters, lead, log_in):
    form = open_item(lead, page="correct/") | {"field_premise": "Mended.", "field_hypothesis": "Too."}
    act(log_in("Rita", "reviewer"), "rule", label="Other", reason="Unrelated.")
    page = lead.post(f"{PROJECT}/items/1/correct/", form).text
    assert ("Rita ruled" in page, "Mended." in page, Item.objects.count()) == (True, True, 1)


def test_both_extra_votes_are_new_votes(project, voters, lead, caller):
    ben = voters["Ben"]
    set_aside(ben.member, aside=True)
    caller("Cyril").drain("Entailment")
    set_aside(ben.member, aside=False)
    newcomers = [caller("Dana"), caller("Eva")]
    act(lead, "more")
    assert ben.next()["state"] == "done"
    set_aside(ben.member, aside=True)
    set_aside(ben.member, aside=False)
    assert [person.drain("Contradiction") for person in newcomers] == [["Premise 0."]] * 2
    assert Item.objects.get().counts == (1, 2, 2, 0)


def test_an_example_that_loses_a_vote_is_left_out_until_it_returns(project, voters, lead, tmp_path):
    act(lead, "example", label="Neutral", reason="It may be so.")
    aside = f"{PROJECT}/people/{voters['Ben'].member.pk}/aside/"
    told = words(lead.post(aside, follow=True))
    assert project_summary(project).as_json()["pending"] == 0
    assert "Left out, since no new vote could be blind: 1 item" in told
    assert "Further votes would not be blind" in act(lead, "include")
    lead.post(aside, {"back": ""})
    assert verdicts(project, tmp_path) == [("Neutral", "No")]


@pytest.mark.parametrize("clicks", [["aside", "back"], ["aside", "back", "aside"]])
def test_the_last_of_setting_aside_and_putting_back_wins(project, lead, clicks):
    import_rows(project, pairs(510, votes=["n", "n"]))
    author = project.members.get(name="author")
    for click in clicks:
        lead.post(f"{PROJECT}/people/{author.pk}/aside/", {click: ""})
    # The workers take the jobs in the worst order: the first that was asked for comes second, or last.
    jobs = list(Job.objects.filter(kind="set-aside").order_by("-pk"))
    for job in jobs:
        running.run(running.claim(running.claimable().filter(job=job)))
    aside = clicks[-1] == "aside"
    assert author.votes.filter(place=None).count() == Slot.objects.count() == (510 if aside else 0)
    told = (
        "Set aside 510 votes of author; their slots are open."
        if aside
        else "Counting 510 votes of author again."
    )
    assert {job.result["message"] for job in Job.objects.filter(kind="set-aside")} == {told}


def test_nothing_is_released_halfway_through_setting_aside(project, lead):
    import_rows(
        project, pairs(501, votes=["n", "n"]) + pairs(1, premise="Else.", author=None, votes=["n"] * 3)
    )
    page = lead.post(f"{PROJECT}/people/{project.members.get(name='author').pk}/aside/").url
    assert "cannot be stopped halfway" in lead.post(page, follow=True).text
    assert make_release(project).release.items.count() == 1
    run_jobs()
    assert Slot.objects.count() == 501


def correct(client, number, **texts):
    form = open_item(client, number, "correct/") | {"field_premise": "Mended.", "field_hypothesis": "Too."}
    return client.post(f"{PROJECT}/items/{number}/correct/", form | texts, follow=True)


def test_a_corrected_final_item_keeps_its_label(project, lead, tmp_path):
    import_rows(project, pairs(1, author=None, label="Other", gold="No"))
    page = correct(lead, 1).text
    assert [(row["Premise"], row["Label"], row["Gold"]) for row in exported(project, tmp_path)] == [
        ("Mended.", "Other", "No")
    ]
    assert "keeps its label" in page


@pytest.mark.parametrize("imported", ["snli-7", "1"])
def test_an_imported_id_can_be_followed_through_corrections(project, lead, imported):
    import_rows(project, pairs(1, id=imported))
    correct(lead, 1)
    correct(lead, 2, field_premise="Mended again.")
    for query in (f"id={imported}", f"q={imported}"):
        (item,) = lead.get(f"{API}/items/?{query}").json()["results"]
        assert (item["id"], item["replaces"]) == (f"{imported}~3", f"{imported}~2")
    old = lead.get(f"{API}/items/?id={imported}&status=excluded").json()["results"]
    assert [item["replaced_by"] for item in old] == [f"{imported}~2", f"{imported}~3"]
    assert f'/items/2/">Item {imported}~2</a>' in lead.get(f"{PROJECT}/items/1/").text


def test_a_vote_cast_since_a_release_can_be_changed_until_the_next(project, voters, lead, caller):
    make_release(project)
    dana = caller("Dana")
    _ = caller("Eva")
    act(lead, "more")
    pair = dana.take()
    assert [dana.vote(pair, label).status_code for label in ("Other", "Neutral")] == [200, 200]
    assert voters["Ben"].vote(voters["Ben"].pair, "Neutral").status_code == 409
    caller("Filip").drain()
    make_release(project)
    assert dana.vote(pair, "Other").status_code == 409


def test_making_an_example_marks_the_item_and_moves_on(project, lead):
    import_rows(project, pairs(2, votes=["n", "e"]))
    page = act(lead, "example", query="?from=1", label="Neutral", reason="It may be so.")
    assert ("Premise 1." in page, "Premise 0." in page, waiting(project)) == (True, False, [2])
    assert "Majority Neutral Example" in words(lead.get(f"{PROJECT}/items/1/"))


def test_automatic_extra_votes_drop_no_flag_and_no_ruling(project, lead, caller, tmp_path):
    import_rows(project, pairs(1, votes=["e"]))
    ann, *_ = [caller(name) for name in ("Ann", "Ben", "Cyril")]
    pair = ann.take()
    ann.client.post(f"/api/v1/assignments/{pair['id']}/flag/", {"comment": "A typo."})
    import_rows(project, pairs(1, premise="Ruled.", votes=["e", "c"]))
    act(lead, "rule", number=2, label="Other", reason="Unrelated.")
    review.set_automatic(project, automatic=True)
    ann.vote(pair, "Other")
    assert list(Item.objects.order_by("number").values_list("wanted", "flagged")) == [(5, True), (3, False)]
    assert verdicts(project, tmp_path) == [("Other", "No")]


def test_a_vote_that_is_being_set_aside_brings_no_automatic_extra_votes(project, caller):
    import_rows(project, pairs(1, votes=["e"]))
    ann, *_ = [caller(name) for name in ("Ann", "Ben", "Cyril")]
    review.set_automatic(project, automatic=True)
    choose(project.members.get(name="author"), aside=True)
    ann.vote(ann.take(), "Other")
    assert Item.objects.get().wanted == 3


def test_an_automatic_top_up_reads_no_more_members_than_it_needs(project, caller, monkeypatch):
    import_rows(project, pairs(1, votes=["e"]))
    ann = caller("Ann")
    for number in range(30):
        add_member(project, name=f"Person {number}")
    review.set_automatic(project, automatic=True)
    pair = ann.take()
    loaded = set()
    member_type = type(ann.member)
    from_db = member_type.from_db
    monkeypatch.setattr(
        member_type, "from_db", lambda db, names, values: loaded.add(values[0]) or from_db(db, names, values)
    )
    ann.vote(pair, "Other")
    assert (Item.objects.get().wanted, loaded) == (5, {ann.member.pk})


def test_a_name_set_aside_stays_so_when_its_file_is_imported_anew(project):
    import_rows(project, pairs(1))
    set_aside(project.members.get(name="author"), aside=True)
    undo_import(project.imports.get())
    import_rows(project, pairs(1, premise="Mended."))
    assert list(Vote.objects.values_list("place", flat=True)) == [None]


def test_someone_who_voted_and_left_cannot_join_as_a_second_person(project, voters, client):
    ben = voters["Ben"].member
    add_member(create_project(slug="other", task=project.task), name="Ben")
    client.force_login(ben.user)
    client.post(f"{PROJECT}/leave/")
    page = client.post(invite_path(create_invite(project)), follow=True)
    assert not project.members.filter(user=ben.user).exists()
    assert "cannot join again" in page.text

import pytest

from adjudicate.exports.rows import gold_sheet
from adjudicate.items import review
from adjudicate.items.live import project_summary
from adjudicate.releases.freezing import make_release
from annotate.models import Item, Slot, Vote
from annotate.people.setting_aside import set_aside
from annotate.people.voters import link_voter
from annotate.training.manual import current_manual
from tercet.errors import TercetError
from tercet.exporting.datasets import gather
from tests.adjudicate.cards import card
from tests.support import import_rows, pairs, words

QUEUE = "/projects/pairs/review/"


@pytest.fixture
def disputed(project):
    """An undecided, a majority and a gold item, numbered 1 to 3."""
    votes = [("e", "c"), ("n", "e"), ("n", "n")]
    rows = [row | {"Annotator 1": a, "Annotator 2": b} for row, (a, b) in zip(pairs(3), votes, strict=True)]
    import_rows(project, rows)
    return Item.objects.get(number=1)


def act(client, number, action, **form):
    return words(
        client.post(f"/projects/pairs/items/{number}/review/", {"action": action, **form}, follow=True)
    )


def exported(project, **options):
    rows = gold_sheet(gather(project, **options).snapshots(), task=project.task).rows
    return [(row["Label"], row["Gold"]) for row in rows]


def test_the_queue_holds_disputed_and_flagged_items_and_hides_names(project, disputed, lead, caller):
    import_rows(project, pairs(1, premise="Odd."))
    ann = caller("Annabel")
    url = f"/api/v1/assignments/{ann.take()['id']}/flag/"
    assert [
        ann.client.post(url, {"comment": text}).status_code for text in ("", "A typo <b>", "A typo <b>")
    ] == [400, 200, 200]
    assert "All 3 Undecided 1 Majority 1 Flagged 1" in words(lead.get(QUEUE))
    assert "Annotator 1" not in lead.get(QUEUE).text
    assert "Annotator 1" in lead.get(QUEUE + "?names=1").text
    flagged = lead.get(QUEUE + "?kind=flagged").text
    assert (flagged.count("A typo &lt;b&gt;"), "Annabel" in flagged) == (1, False)
    act(lead, 4, "accept"), act(lead, 2, "accept")
    assert "All 1 Undecided 1 Majority 0 Flagged 0" in words(lead.get(QUEUE))


def test_a_ruling_sits_beside_the_verdict_and_is_never_gold(project, disputed, log_in, tmp_path):
    rita = log_in("Rita", "reviewer")
    assert "A ruling needs a reason" in act(rita, 1, "rule", label="Other")
    before = project_summary(project).as_json()
    assert "Ruled Other Unrelated. Rita" in act(rita, 1, "rule", label="Other", reason="Unrelated.")
    act(rita, 3, "rule", label="Entailment", reason="All three missed it.")
    assert project_summary(project).as_json() == before
    release = make_release(project).release
    act(rita, 3, "accept")
    assert exported(project) == [("Undecided", "No"), ("Neutral", "No"), ("Neutral", "Yes")]
    assert exported(project, rulings=True) == [("Other", "No"), ("Neutral", "No"), ("Neutral", "Yes")]
    assert exported(project, release=release, rulings=True) == [
        ("Other", "No"),
        ("Neutral", "No"),
        ("Entailment", "No"),
    ]
    assert "On 2 items a reviewer's ruling" in card(project, tmp_path, release, rulings=True)


def test_extra_votes_decide_the_item_once_and_stay_out_of_agreement(project, disputed, lead, caller):
    agreement = project_summary(project).agreement
    ann = caller("Ann")
    link_voter(project.members.get(name="Annotator 1"), member=caller("Eva").member)
    assert "there is 1 such member" in act(lead, 1, "more")
    ben = caller("Ben")
    assert "2 more blind votes" in act(lead, 1, "more")
    assert ann.drain("Entailment") == ["Premise 0."]
    assert (project_summary(project).finished, project_summary(project).agreement) == (2, agreement)
    ben.drain("Entailment")
    assert (exported(project)[0], project_summary(project).agreement) == (("Entailment", "No"), agreement)
    caller("Cyril"), caller("Dana")
    assert "has had its extra votes" in act(lead, 1, "more")


def test_undecided_items_can_ask_for_votes_by_themselves(project, disputed, lead, caller):
    ann, *_ = map(caller, ["Ann", "Ben", "Cyril"])
    lead.post(QUEUE, {"automatic": "on"})
    project.refresh_from_db()
    import_rows(
        project,
        pairs(1, premise="Voted here.", votes=["e"]) + pairs(1, premise="Imported.", votes=["e", "c"]),
    )
    ann.drain("Other")
    assert list(Item.objects.order_by("number").values_list("wanted", flat=True)) == [5, 3, 3, 5, 5]


def test_an_excluded_item_leaves_everything_and_can_return(project, lead, caller):
    import_rows(project, pairs(1))
    ann = caller("Ann")
    ben = caller("Ben")
    ann.drain()
    held = ben.take()
    act(lead, 1, "exclude", reason="Offensive.")
    assert ben.vote(held).status_code == 200
    assert (project_summary(project).items, caller("Cyril").next()["state"]) == (0, "done")
    assert "Excluded Offensive. Lea" in act(lead, 1, "include")
    assert ben.next()["state"] == "done"
    assert exported(project) == [("Neutral", "Yes")]


def test_a_corrected_item_keeps_its_author_and_is_voted_on_afresh(project, lead, caller):
    import_rows(project, pairs(1, source="News"))
    ann = caller("Ann")
    eva = caller("Eva")
    link_voter(project.members.get(name="author"), member=eva.member)
    ann.drain()
    form = {"field_premise": "Mended. ", "field_hypothesis": "Hypothesis 0."}
    assert "Replaces item 1." in words(lead.post("/projects/pairs/items/1/correct/", form, follow=True))
    assert (eva.drain(), ann.drain()) == ([], ["Mended. "])
    assert list(Item.of(project).values_list("key", "source", "counted")) == [("2", "News", 2)]
    assert Vote.objects.filter(item__number=1).count() == 2


def test_an_example_goes_into_the_manual_and_ends_blind_votes_on_it(project, disputed, lead, caller):
    caller("Ann"), caller("Ben")
    act(lead, 1, "example", label="Other", reason="Nothing in common.")
    assert current_manual(project).examples[-1] == {
        "fields": disputed.fields,
        "label": "Other",
        "reason": "Nothing in common.",
    }
    with pytest.raises(TercetError, match="would not be blind"):
        review.ask_for_more(disputed, by=lead.member)


def test_votes_set_aside_reopen_their_slots_and_can_be_put_back(project, lead, caller, tmp_path):
    import_rows(project, pairs(3, votes=["n"]))
    ann = caller("Ann")
    ben = caller("Ben")
    ann.drain("Other")
    lead.post(f"/projects/pairs/people/{ann.member.pk}/aside/")
    assert (project_summary(project).votes, Slot.objects.count(), ann.ask().status_code) == (6, 3, 403)
    ben.vote(ben.take())
    assert "The lead set aside 3 votes" in card(project, tmp_path)
    ben.take()
    assert "Counting 2 votes of Ann again" in words(
        lead.post(f"/projects/pairs/people/{ann.member.pk}/aside/", {"back": ""}, follow=True)
    )
    assert sorted(Item.objects.values_list("tally", flat=True)) == ["0,2,0,1", "0,2,0,1", "0,3,0,0"]
    assert not Slot.objects.exists()


def test_a_set_aside_name_stays_aside_in_later_imports(project, disputed):
    set_aside(project.members.get(name="author"), aside=True)
    import_rows(project, pairs(1, premise="Later."))
    assert not Vote.objects.filter(voter__name="author").exclude(place=None).exists()


def test_an_example_is_not_served_when_it_loses_a_vote_nor_corrected(project, disputed, lead, caller):
    review.make_example(disputed, label=3, reason="Unrelated.", by=lead.member)
    set_aside(project.members.get(name="Annotator 1"), aside=True)
    assert sorted(caller("Ann").drain()) == ["Premise 1.", "Premise 2."]
    with pytest.raises(TercetError, match="would not be blind"):
        review.correct(disputed, fields={"premise": "a", "hypothesis": "b"}, by=lead.member)


def test_more_votes_withdraw_a_ruling(project, disputed, lead, caller):
    caller("Ann"), caller("Ben")
    review.rule(disputed, label=2, reason="Surely.", by=lead.member)
    review.ask_for_more(disputed, by=lead.member)
    assert Item.objects.get(number=1).ruling is None


def test_setting_aside_and_back_loses_no_review_and_no_author(project, disputed, lead):
    author = project.members.get(name="author")
    review.accept(Item.objects.get(number=2), by=lead.member)
    set_aside(author, aside=True)
    new = review.correct(disputed, fields={"premise": "a", "hypothesis": "b"}, by=lead.member)
    assert list(new.votes.values_list("voter", "place")) == [(author.pk, None)]
    set_aside(author, aside=False)
    assert (new.votes.get().place, new.slots.count(), review.review_queue(project).count()) == (1, 2, 0)


def test_correcting_makes_no_duplicate(project, disputed, lead):
    with pytest.raises(TercetError, match="Item 2 has these very texts"):
        review.correct(disputed, fields=Item.objects.get(number=2).fields, by=lead.member)
    review.correct(disputed, fields={"premise": "a", "hypothesis": "b"}, by=lead.member)
    assert "Correct that one instead" in act(lead, 1, "include")

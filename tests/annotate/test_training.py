import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from adjudicate.items.live import project_summary, uncounted
from adjudicate.releases.freezing import make_release
from annotate.models import Consent, Member, Project, User
from annotate.people.invites import create_invite, invite_path
from annotate.people.members import add_member
from annotate.people.staffing import shortfall
from annotate.people.voters import link_voter
from annotate.training import exercises
from tercet.exporting.datasets import gather
from tests.support import Caller, csv_rows, import_rows, pairs, words

HOME = "/projects/pairs/"
SETTINGS = {"settings": "", "pass_mark": 0, "tries": 2, "control_rate": 0}


@pytest.fixture
def join(project):
    def join(name):
        browser = Client()
        browser.post(invite_path(create_invite(project)), {"name": name, "password": "lúka plná oviec"})
        browser.member = Member.objects.get(name=name)
        browser.post(HOME + "manual/", {"version": 1})
        return browser

    return join


def add_known(lead, kind, count):
    rows = "".join(f"Known {n}.,H,Other,Because {n}.\n" for n in range(count))
    file = SimpleUploadedFile("known.csv", f"premise,hypothesis,label,Reason\n{rows}".encode())
    lead.post(HOME + "training/", {"upload": "", "file-kind": kind, "file-file": file})


def take_test(browser, labels):
    browser.post(HOME + "qualification/")
    attempt = browser.member.attempts.latest("pk").pk
    for number, label in enumerate(labels):
        for sent in (label, "Other"):  # a second answer to a question changes nothing
            browser.post(HOME + "qualification/", {"attempt": attempt, "number": number, "label": sent})
    return words(browser.get(HOME + "qualification/"))


def served(browser):
    pages = [browser.post("/api/v1/projects/pairs/next/"), browser.get(HOME + "label/", follow=True)]
    return any("Premise 0." in page.text for page in pages)


def test_practice_gives_the_reason_after_the_answer(lead, join):
    ann = join("Ann")
    assert "Pekár vyberá" in ann.get(HOME + "practice/").text
    add_known(lead, "practice", 2)
    assert "Because" not in ann.get(HOME + "practice/?number=1").text
    assert "The answer is Other You chose Neutral Because 1." in words(
        ann.get(HOME + "practice/?number=1&label=Neutral")
    )
    assert not ann.member.votes.exists()


def test_only_those_who_pass_within_their_tries_are_served(project, lead, join):
    import_rows(project, pairs(1))
    assert (
        "Add some qualification pairs first"
        in lead.post(HOME + "training/", {**SETTINGS, "pass_mark": 75}).text
    )
    add_known(lead, "qualification", 4)
    lead.post(HOME + "training/", {**SETTINGS, "pass_mark": 75})
    ann = join("Ann")
    ben = join("Ben")
    assert "Tries left: 1" in take_test(ann, ["Other", "Other", "Neutral", "Neutral"])
    assert not served(ann)
    assert "3 of 4. You have passed" in take_test(ann, ["Neutral", "Other", "Other", "Other"])
    assert served(ann)
    for _ in range(3):
        page = take_test(ben, ["Neutral"] * 4)
    assert ("used all your tries" in page, ben.member.attempts.count(), served(ben)) == (True, 2, False)
    assert shortfall(Project.objects.get()) == (1, 1)
    lead.post(f"{HOME}training/people/{ben.member.pk}/")
    assert served(ben)


def test_consent_is_asked_recorded_and_asked_again_when_it_changes(project, lead, join, caller):
    import_rows(project, pairs(1))
    lead.post(HOME + "training/", {**SETTINGS, "consent": "First\r\ntext"})
    ann = join("Ann")
    ann.post(HOME + "consent/", {"text": "Another text"})
    assert not served(ann)
    ann.post(HOME + "consent/", {"text": "First\r\ntext"})
    assert served(ann)
    lead.post(HOME + "training/", {**SETTINGS, "consent": "Second"})
    assert (served(ann), list(Consent.objects.values_list("text", flat=True))) == (False, ["First\ntext"])
    assert caller("A program").drain() == ["Premise 0."]


def test_controls_look_like_any_item_count_once_and_stay_out_of_everything(project, lead, caller):
    import_rows(project, pairs(60, votes=["n"]))
    add_known(lead, "control", 3)
    lead.post(HOME + "training/", {**SETTINGS, "control_rate": 50})
    ann = caller("Ann")
    seen = []
    while held := ann.next(3)["assignments"]:
        assert ann.next(3)["assignments"][: len(held)] == held
        assert (list(held[0]), len(held[0]["id"])) == (["id", "fields", "skipped"], 32)
        seen.append(premise := held[0]["fields"]["premise"])
        label = "Other" if premise == "Known 0." else "Neutral"
        assert (
            ann.vote(held[0], label).json()
            == ann.vote(held[0], label).json()
            == {"label": label, "revision": 1}
        )
    assert (len(seen), len(set(seen)), exercises.control_scores(project)) == (63, 63, {ann.member.pk: (1, 3)})
    summary = project_summary(project)
    assert (summary.items, summary.votes, uncounted(project)["excluded"]) == (60, 180, 0)
    assert "Known" not in str(list(gather(project, make_release(project).release).snapshots()))


def test_a_flag_on_a_control_reaches_the_lead_and_a_release_does_not_single_it_out(project, lead, caller):
    import_rows(project, pairs(40, annotator1="Neutral"))
    add_known(lead, "control", 1)
    lead.post(HOME + "training/", {**SETTINGS, "control_rate": 50})
    ann = caller("Ann")
    ann.drain()
    control = {"id": ann.member.assignments.exclude(item__control=None).get().token}
    ann.client.post(f"/api/v1/assignments/{control['id']}/flag/", {"comment": "This one is odd"})
    assert "Ann: This one is odd" in words(lead.get(HOME + "training/"))
    assert ann.vote(control, "Other").status_code == 200
    make_release(project)
    assert ann.vote(control, "Neutral").status_code == 409


def test_own_votes_can_be_changed_until_they_are_released(project, join, caller):
    import_rows(project, pairs(1, premise="=1+1"))
    ann = join("Ann")
    api = Caller(ann.member)
    api.vote(held := api.take(), "Other")
    caller("CANARY").drain("Contradiction")
    ann.post(HOME + "mine/", {"id": held["id"], "label": "Entailment"})
    make_release(project)
    page = words(ann.post(HOME + "mine/", {"id": held["id"], "label": "Other"}, follow=True))
    assert "Entailment It is in a release" in page
    assert not any(text in page for text in ("Contradiction", "Neutral", "CANARY"))
    (row,) = csv_rows(ann.get(HOME + "mine/votes.csv").content)
    assert (row["premise"], row["label"]) == ("'=1+1", "Entailment")


def test_leaving_removes_the_name_and_keeps_the_votes(project, lead, join):
    import_rows(
        project, pairs(1) + pairs(1, premise="Hers.", author=None, label1="n", annId1="Canary in a file")
    )
    ann = join("Canary")
    link_voter(project.members.get(name="Canary in a file"), member=ann.member)
    Caller(ann.member).drain()
    assert "Canary" in lead.get(HOME).text
    ann.post(HOME + "leave/")
    assert (User.objects.count(), project_summary(project).votes) == (1, 3)
    for page in ("", "people/", "items/", "training/", "figures.json"):
        assert "Canary" not in lead.get(HOME + page).text
    assert ann.get("/").url.startswith("/login/")


def test_a_task_typed_into_the_form_works_through_to_the_export(lead):
    form = {
        "title": "Parafrázy",
        "task": "nli4",
        "votes": 1,
        "texts": "Prvá veta, Druhá veta",
        "labels": "Áno: to isté\r\nNie",
    }
    lead.post("/new/", form)
    project = Project.objects.get(slug="parafrazy")
    import_rows(project, [{"Prvá veta": "a", "DRUHA VETA": "b"}])
    ann = Caller(add_member(project, name="Ann"))
    ann.vote(ann.take(), "Áno")
    assert csv_rows(lead.get("/projects/parafrazy/gold.csv").getvalue()) == [
        {"Source": "", "Prvá veta": "a", "Druhá veta": "b", "Label": "Áno", "Gold": "Yes"}
    ]

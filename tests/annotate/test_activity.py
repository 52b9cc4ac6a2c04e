"""Each act writes one entry, in the same words by page, API and command."""

import io
from contextlib import contextmanager

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotate import jobs
from annotate.items.undoing import undo_import
from annotate.items.uploads import Upload
from annotate.models import Activity, Import
from annotate.people.members import add_member
from annotate.projects import create_project
from tests.support import FIXTURES, Caller, import_rows, pairs, run_jobs

PAGES = "/projects/pairs"
API = "/api/v1/projects/pairs"
OPERATOR = "Command line"


@pytest.fixture
def api(lead):
    return Caller(lead.member).client


@contextmanager
def entries_written():
    """A list that is filled, at the end, with the project, the actor and the words of each new entry."""
    earlier = list(Activity.objects.values_list("pk", flat=True))
    written = []
    yield written
    for entry in Activity.objects.exclude(pk__in=earlier).order_by("pk"):
        written.append((entry.project.slug, entry.who, entry.what))


@contextmanager
def logs(what, *, who="Lea", slug="pairs"):
    with entries_written() as written:
        yield
    assert written == [(slug, who, what)]


def command(*arguments):
    call_command(*map(str, arguments), stdout=io.StringIO(), stderr=io.StringIO())


def file(name="votes.csv"):
    return SimpleUploadedFile(name, (FIXTURES / name).read_bytes())


def test_importing_and_undoing(project, lead, api):
    with logs("Importing votes.csv"):
        preview = lead.post(f"{PAGES}/import/", {"file": file()}).url
        lead.get(preview)
        lead.post(preview)
    with logs("Undoing votes.csv"):
        lead.post(f"{PAGES}/imports/{project.imports.get().pk}/undo/")
    with logs("Importing votes.csv"):
        api.post(f"{API}/imports/", {"file": file()})
    with logs("Undoing votes.csv"):
        api.delete(f"{API}/imports/{project.imports.get().pk}/")
    with logs("Importing votes.csv", who=OPERATOR):
        command("import", "pairs", FIXTURES / "votes.csv")
    with logs("Undoing votes.csv", who=OPERATOR):
        command("undo_import", "pairs", "votes.csv")


def test_a_long_import_is_logged_once_a_worker_has_done_it(api, monkeypatch):
    monkeypatch.setattr(Upload, "is_long", True)
    with entries_written() as written:
        assert api.post(f"{API}/imports/", {"file": file()}).status_code == 202
    assert written == []
    with logs("Importing votes.csv"):
        run_jobs()


def test_what_changes_nothing_is_not_logged(project, api, caller):
    command("import", "pairs", FIXTURES / "to-label.csv")
    ann = caller("Ann")
    ann.vote(ann.take())
    with entries_written() as written:
        assert api.post(f"{API}/imports/", {"file": file(), "dry_run": True}).status_code == 200
        command("import", "pairs", FIXTURES / "votes.csv", "--dry-run")
        assert api.post(f"{API}/imports/", {"file": file("to-label.csv")}).json()["result"]["added"] == 0
        assert api.post(f"{API}/imports/", {"file": file("bad-rows.csv")}).status_code == 400
        assert api.delete(f"{API}/imports/{project.imports.get().pk}/").status_code == 400
    assert written == []


def test_an_undoing_that_is_taken_up_after_a_kill_is_not_logged_again(project, lead):
    import_rows(project, pairs(1))
    Import.objects.update(done=False)
    with entries_written() as written:
        undo_import(Import.objects.get(), by=lead.member)
    assert written == []
    assert not Import.objects.exists()


def test_cancelling(project, lead, api):
    first, second = (jobs.start_job(project, "audit", title="Auditing", long=True) for _ in range(2))
    with logs("Cancelled: Auditing"):
        lead.post(f"{PAGES}/jobs/{first.pk}/")
    with logs("Cancelled: Auditing"):
        api.delete(f"{API}/jobs/{second.pk}/")


def test_invites(project, lead, api):
    made = "Made an invite link for the role writer"
    with logs(made):
        lead.post(f"{PAGES}/people/", {"role": "writer", "days": 3})
    with logs(made):
        api.post(f"{API}/invites/", {"role": "writer"})
    with logs(made, who=OPERATOR):
        command("invite", "pairs", "--role", "writer")
    first, second, _third = project.invites.all()
    with logs("Revoked an invite link"):
        lead.post(f"{PAGES}/invites/{first.pk}/revoke/")
    with logs("Revoked an invite link"):
        api.delete(f"{API}/invites/{second.pk}/")


def test_tokens(project, lead, api):
    with logs("Made an API token: Robot"):
        lead.post(f"{PAGES}/people/programs/", {"program-name": "Robot", "program-role": "annotator"})
    robot = f"{PAGES}/people/{project.members.get(name='Robot').pk}/"
    with logs("Made an API token: Robot"):
        lead.post(robot, {"action": "token"})
    with logs("Made an API token: Robot", who=OPERATOR):
        command("token", "pairs", "Robot")
    with logs("Revoked API tokens: Robot"):
        lead.post(robot, {"action": "revoke-tokens"})
    with logs("Revoked an API token: Lea"):
        api.delete("/api/v1/token/")


def test_password_links(project, lead):
    ann = add_member(project, name="Ann")
    add_member(create_project(slug="other", task=project.task, lead=lead.member.user), name="Ann")
    made = "Made a password link: Ann"
    with logs(made):
        lead.post(f"{PAGES}/people/{ann.pk}/", {"action": "reset"})
    with entries_written() as written:
        command("reset_password", "Ann")
    assert sorted(written) == [("other", OPERATOR, made), ("pairs", OPERATOR, made)]


def test_changes_to_people(project, lead):
    import_rows(project, pairs(1))
    author = project.members.get(name="author").pk
    ann = add_member(project, name="Ann").pk
    for path, form, what in [
        (f"people/{ann}/", {"action": "deactivate"}, "Deactivated: Ann"),
        (f"people/{ann}/", {"action": "reactivate"}, "Reactivated: Ann"),
        (f"people/{author}/link/", {"member": ann}, "Linked an imported voter: author"),
        (f"people/{author}/link/", {"member": ""}, "Unlinked an imported voter: author"),
        (f"people/{author}/aside/", {}, "Set votes aside: author"),
        (f"people/{author}/aside/", {"back": ""}, "Put votes back: author"),
        (f"training/people/{ann}/", {}, "Let in without the qualification: Ann"),
    ]:
        with logs(what):
            lead.post(f"{PAGES}/{path}", form)


def test_the_manual_and_the_training(project, lead):
    training = f"{PAGES}/training/"
    with logs("Saved version 2 of the manual"):
        lead.post(f"{PAGES}/manual/edit/", {"text": "New.", "form-TOTAL_FORMS": 0, "form-INITIAL_FORMS": 0})
    with logs("Training: The pair is added."):
        lead.post(
            training,
            {"add": "", "field_premise": "A.", "field_hypothesis": "B.", "label": 1, "kind": "control"},
        )
    with logs("Training: A pair is removed."):
        lead.post(f"{training}pairs/{project.exercises.get().pk}/remove/")
    table = SimpleUploadedFile("pairs.csv", b"premise,hypothesis,label\nA.,B.,Neutral\nC.,D.,Other\n")
    with logs("Training: Added 2 pairs."):
        lead.post(training, {"upload": "", "file-kind": "practice", "file-file": table})
    with logs("Training: The settings are saved."):
        lead.post(training, {"settings": "", "pass_mark": 0, "tries": 3, "control_rate": 0})


def test_projects(lead, api):
    with logs("Created the project", slug="by-page"):
        lead.post("/new/", {"title": "By page", "task": "nli4"})
    with logs("Created the project", slug="by-api"):
        api.post("/api/v1/projects/", {"slug": "by-api", "task": "nli4"})
    with logs("Created the project", slug="by-command", who=OPERATOR):
        command("create", "by-command", "--task", "nli4")
    with logs('Changed the setting language to "it"'):
        lead.post(f"{PAGES}/settings/", {"title": "pairs", "language": "IT"})
    with logs('Changed the setting language to "en"'):
        api.patch(f"{API}/", {"language": "EN"}, content_type="application/json")

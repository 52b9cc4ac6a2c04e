"""A full disk is named as the cause, and a backup still gets the data off it."""

from contextlib import contextmanager

import httpx
import pytest
from django.db import connection

from tests.disks import small_disk
from tests.servers import Site, wait_for
from tests.support import import_rows, pairs, write_jsonl

real_disk = pytest.mark.heavy("user namespaces")
FULL = "disk is full"


@contextmanager
def database_that_cannot_grow():
    """SQLite's cap on its file gives the same error as a full disk."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
    try:
        yield
    finally:
        connection.close()


@pytest.mark.sqlite_only
def test_a_page_and_the_api_name_a_full_database(transactional_db, lead, caller, tmp_path):
    lead.raise_request_exception = False
    api = caller("Ivan", "lead").client
    manual = {"text": "Long. " * 5000, "based_on": 1, "form-TOTAL_FORMS": 0, "form-INITIAL_FORMS": 0}
    with database_that_cannot_grow():
        page = lead.post("/projects/pairs/manual/edit/", manual)
        with write_jsonl(tmp_path / "pairs.jsonl", pairs(300)).open("rb") as file:
            answer = api.post("/api/v1/projects/pairs/imports/", {"file": file})
    assert (page.status_code, FULL in page.text) == (503, True)
    assert (answer.status_code, FULL in answer.json()["detail"]) == (503, True)


@pytest.mark.postgres_only
def test_postgresql_saying_that_its_disk_is_full_is_passed_on(project, caller, client, monkeypatch):
    monkeypatch.setattr(
        "tercet.base.disk._postgres_full_until", 0.0, raising=False
    )  # and is put back afterwards
    import_rows(project, pairs(1))
    jana = caller("Jana")
    assignment = jana.take()
    with connection.cursor() as cursor:
        cursor.execute("""
            SET CONSTRAINTS ALL IMMEDIATE;
            CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
            CREATE TRIGGER refuse BEFORE INSERT ON annotate_vote FOR EACH ROW EXECUTE FUNCTION refuse()
        """)
    assert FULL in jana.vote(assignment).json()["detail"]
    assert client.get("/healthz").status_code == 503


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk", megabytes=24) as disk:
        yield disk


@pytest.fixture
def cramped(tmp_path, disk):
    """A site whose data folder and temporary folder are on the small disk."""
    (disk.from_outside / "tmp").mkdir()
    site = Site(tmp_path, TERCET_DATA_DIR=str(disk.folder / "data"), TMPDIR=str(disk.folder / "tmp"))
    site.wrap_commands(*disk.wrapper)
    site.run("create", "pairs", "--task", "nli4")
    yield site
    site.stop()


def vote_once(api):
    (assignment,) = api.post("projects/pairs/next/", json={}).json()["assignments"]
    api.put(f"assignments/{assignment['id']}/vote/", json={"label": "Other"}).raise_for_status()
    return assignment["id"]


def with_items(site):
    site.run("import", "pairs", write_jsonl(site.folder / "pairs.jsonl", pairs(20)))
    return site.client(site.run("token", "pairs", "Jana"))


def restored_votes(backup):
    folder = backup.with_suffix("")
    folder.mkdir()
    elsewhere = Site(folder)
    elsewhere.run("restore", backup)
    return elsewhere, set(elsewhere.stored_votes())


@real_disk
def test_a_running_site_names_the_full_disk_is_backed_up_and_recovers(cramped, disk):
    site = cramped
    jana = with_items(site)
    lead = site.client(site.run("token", "pairs", "Lea", "--role", "lead"))
    (setup,) = site.serve()
    acknowledged = {vote_once(jana)}
    (assignment,) = jana.post("projects/pairs/next/", json={}).json()["assignments"]
    vote = f"assignments/{assignment['id']}/vote/"
    browser = httpx.Client()
    token = browser.get(setup).cookies["csrftoken"]
    disk.fill()

    health = httpx.get(f"{site.url}/healthz")
    assert (health.status_code, health.json()) == (503, {"status": "the disk is full"})
    account = {"name": "Eva", "password": "lúka plná oviec", "csrfmiddlewaretoken": token}
    for answer in (
        browser.post(setup, data=account),
        jana.put(vote, json={"label": "Other"}),
        lead.post("projects/pairs/imports/", files={"file": ("short.csv", b"a,b\n")}),
        lead.post("projects/pairs/imports/", files={"file": ("long.csv", b"a,b\n" * 1_000_000)}),
    ):
        assert (answer.status_code, FULL in answer.text) == (503, True), answer.url
        assert str(disk.folder) not in answer.text
    for command in (["invite", "pairs"], ["export", "pairs", "-o", disk.folder / "gold.csv"]):
        refusal = site.attempt(*command).stderr
        assert FULL in refusal
        assert f"0 MB in {disk.folder}" in refusal
    site.run("backup", "-o", site.folder / "site.zip")
    assert restored_votes(site.folder / "site.zip")[1] == acknowledged

    disk.make_room()
    assert httpx.get(f"{site.url}/healthz").status_code == 200
    assert jana.put(vote, json={"label": "Other"}).status_code == 200


@real_disk
def test_a_job_that_fills_the_disk_says_so_and_the_next_one_runs(cramped, disk):
    site = cramped
    site.environment["TMPDIR"] = str(site.folder)  # so that it is the database which finds no room
    lead = site.client(site.run("token", "pairs", "Lea", "--role", "lead"))
    site.serve()
    content = write_jsonl(site.folder / "long.jsonl", pairs(10_000, premise="Premise {}." + " Long." * 40))
    disk.fill(leave=5_000_000)

    def start_import():
        answer = lead.post("projects/pairs/imports/", files={"file": ("long.jsonl", content.read_bytes())})
        assert answer.status_code == 202
        return lambda: lead.get(f"projects/pairs/jobs/{answer.json()['id']}/").json()

    job = start_import()
    wait_for(lambda: FULL in job()["waiting"] + job()["error"], seconds=40)
    disk.make_room()
    wait_for(lambda: job()["state"] == "failed")
    assert FULL in job()["error"]
    assert lead.get("projects/pairs/stats/").json()["items"] == 0
    content = write_jsonl(site.folder / "long.jsonl", pairs(10))
    content.write_bytes(content.read_bytes() + b"\n" * 2_100_000)
    job = start_import()
    wait_for(lambda: job()["state"] != "open")
    assert (job()["state"], job()["error"]) == ("done", "")


@real_disk
def test_an_upload_that_does_not_fit_leaves_nothing_behind(cramped, disk):
    site = cramped
    site.environment["TMPDIR"] = str(site.folder)
    lead = site.client(site.run("token", "pairs", "Lea", "--role", "lead"))
    site.serve()
    answer = lead.post("projects/pairs/imports/", files={"file": ("long.csv", b"a,b\n" * 7_000_000)})
    assert (answer.status_code, FULL in answer.text) == (503, True)
    assert list((disk.from_outside / "data" / "uploads").iterdir()) == []


CRASH = """
import os
Project.objects.update(title="Only in the log")
os._exit(0)
"""


@real_disk
@pytest.mark.parametrize("index", ["kept", "lost"])
@pytest.mark.parametrize("trouble", ["fill", "make_read_only"])
def test_backup_rescues_what_a_crash_left_in_the_log(cramped, disk, trouble, index):
    site = cramped
    data = disk.from_outside / "data"
    site.run("shell", "-c", CRASH)
    assert b"Only in the log" not in (data / "tercet.sqlite3").read_bytes()
    if index == "lost":
        (data / "tercet.sqlite3-shm").unlink()
    getattr(disk, trouble)()
    (site.folder / "other").mkdir()
    backup = site.folder / "other" / "site.zip"
    site.run("backup", "-o", backup)
    assert list(backup.parent.iterdir()) == [backup]
    elsewhere, _ = restored_votes(backup)
    assert elsewhere.query("SELECT title FROM annotate_project") == [("Only in the log",)]


@real_disk
def test_a_stopped_site_on_a_full_disk_is_refused_by_name_and_rescued_with_its_key(cramped, disk):
    site = cramped
    key = site.evaluate("from django.conf import settings; result = str(settings.SECRET_KEY)")
    disk.fill()
    for command in (["serve", "--port", "0"], ["stats", "pairs"], ["backup", "-o", disk.folder / "site.zip"]):
        assert FULL in site.attempt(*command).stderr
    site.run("backup", "-o", site.folder / "site.zip")
    elsewhere, _ = restored_votes(site.folder / "site.zip")
    assert (elsewhere.data / "secret-key").read_text() == key

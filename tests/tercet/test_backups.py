"""Backing up and restoring, as commands."""

import json
import re
import sqlite3
import threading
import zipfile
from contextlib import closing
from datetime import datetime

import pytest

from tercet.base.backing_up import write_backup
from tests.servers import POSTGRES, Site, wait_for
from tests.support import FIXTURES, csv_rows, pairs, write_jsonl


@pytest.fixture
def old(tmp_path):
    """A second site, always on SQLite, that has a release."""
    (tmp_path / "old").mkdir()
    old = Site(tmp_path / "old")
    old.run("create", "pairs", "--task", "nli4")
    old.run("import", "pairs", FIXTURES / "votes.csv")
    old.run("release", "pairs")
    yield old
    old.stop()


def logged(site, word):
    return [text for (text,) in site.query("SELECT text FROM annotate_activity ORDER BY id") if word in text]


def vote_once(client):
    (assignment,) = client.post("projects/pairs/next/", json={}).json()["assignments"]
    client.put(f"assignments/{assignment['id']}/vote/", json={"label": "Other"}).raise_for_status()
    return assignment["id"]


@pytest.mark.both_databases
def test_a_backup_taken_during_voting_restores_on_either_database(old, site):
    old.run("import", "pairs", write_jsonl(old.folder / "more.jsonl", pairs(3000)))
    token = old.run("token", "pairs", "Jana")
    acknowledged = []
    stop = threading.Event()
    old.serve()

    def vote():
        with old.client(token) as client:
            while not stop.is_set():
                acknowledged.append(vote_once(client))

    voter = threading.Thread(target=vote)
    voter.start()
    try:
        wait_for(lambda: len(acknowledged) > 10)
        before = set(acknowledged)
        backup = old.run("backup", "-o", old.folder / "site.zip")
        assert voter.is_alive()
        assert len(acknowledged) > len(before)
    finally:
        stop.set()
        voter.join()

    ((checksum,),) = old.query("SELECT checksum FROM adjudicate_release")
    assert site.run("restore", backup) == f"pairs@1 {checksum}"
    assert (site.data / "tercet.sqlite3").exists() != bool(POSTGRES)
    assert before <= set(site.stored_votes()) <= set(acknowledged)
    assert not site.miscounted_items()
    site.run("export", "pairs@1", "-o", "gold.csv")
    assert csv_rows(site.folder / "gold.csv") == csv_rows(FIXTURES / "gold.csv")
    with pytest.raises(Exception, match="a release never changes"):
        site.query("UPDATE adjudicate_releaseditem SET split = 'train' RETURNING 1")
    site.serve()
    vote_once(site.client(token))  # the token still works, and new rows get ids that are free
    assert "Stop it first" in site.attempt("restore", backup, "--replace").stderr

    again = site.run("backup", "-o", site.folder / "again.zip")
    with zipfile.ZipFile(backup) as first, zipfile.ZipFile(again) as second:
        for table in ("adjudicate_release", "adjudicate_releaseditem", "annotate_project", "annotate_user"):
            name = f"tables/{table}.jsonl"
            assert [*map(json.loads, first.open(name))] == [*map(json.loads, second.open(name))]


def altered(backup, name, change):
    target = backup.with_name("altered.zip")
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(target, "w") as copy:
        for member in source.namelist():
            content = source.read(member)
            copy.writestr(member, change(content) if member == name else content)
    return target


@pytest.mark.both_databases
def test_restore_overwrites_nothing_unasked_and_nothing_with_a_bad_file(old, site):
    backup = old.folder / "site.zip"
    old.run("backup", "-o", backup)
    site.run("create", "mine", "--task", "wic")

    def refusal(*arguments):
        result = site.attempt("restore", *arguments)
        assert result.returncode == 1
        assert site.query("SELECT slug FROM annotate_project") == [("mine",)]
        return result.stderr

    assert "--replace" in refusal(backup)
    assert "not a backup" in refusal(FIXTURES / "votes.csv", "--replace")
    short = altered(backup, "tables/annotate_vote.jsonl", lambda rows: rows.partition(b"\n")[2])
    assert "35 rows of 36" in refusal(short, "--replace")
    later = altered(backup, "manifest.json", lambda text: text.replace(b"0001_initial", b"9999_later"))
    assert "later Tercet" in refusal(later, "--replace")

    site.run("restore", backup, "--replace")
    assert site.query("SELECT slug FROM annotate_project") == [("pairs",)]
    made = datetime.fromisoformat(json.loads(zipfile.Path(backup, "manifest.json").read_bytes())["made"])
    assert logged(site, "backup") == [f"Restored the backup of {made:%Y-%m-%d %H:%M} UTC"]
    site.run("restore", min((site.data / "backups").iterdir()), "--replace")
    assert site.query("SELECT slug FROM annotate_project") == [("mine",)]


def test_a_backup_keeps_the_form_of_the_first_version(transactional_db, tmp_path):
    write_backup(tmp_path / "site.zip", secret_key="key")
    with zipfile.ZipFile(tmp_path / "site.zip") as backup:
        assert [name for name in backup.namelist() if "/" not in name] == ["manifest.json", "secret-key"]
        text = backup.read("manifest.json").decode()
    manifest = json.loads(text)
    assert list(manifest) == ["format", "tercet", "made", "migrations", "tables"]
    assert text.startswith('{"format":1,"tercet":"')
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{6})?\+00:00", manifest["made"])
    assert '"migrations":[["adjudicate","0001_initial"],["adjudicate","0002_releases_never_change"],' in text
    assert (
        '"adjudicate_finding":{"columns":["id","kind","fingerprint","data","made","project_id"],"rows":0}'
        in text
    )


def test_backup_overwrites_only_a_backup(old):
    for _ in range(2):
        old.run("backup", "-o", "site.zip")
    assert (old.folder / "site.zip").stat().st_mode & 0o077 == 0
    assert "not overwritten" in old.attempt("backup", "-o", old.data / "tercet.sqlite3").stderr
    assert logged(old, "backup") == ["Made a backup"] * 2


def test_sqlite_is_backed_up_before_an_upgrade_and_that_backup_restores(old, site):
    old.run("migrate", "sessions", "zero")
    old.serve()
    (backup,) = (old.data / "backups").iterdir()
    assert "tables/django_session.jsonl" not in zipfile.ZipFile(backup).namelist()
    site.run("restore", backup)
    assert site.query("SELECT count(*) FROM django_session") == [(0,)]
    assert site.json("stats", "pairs")["votes"] == 36


def test_a_damaged_database_is_named_with_the_way_out(old):
    old.run("backup", "-o", "site.zip")
    database = old.data / "tercet.sqlite3"
    database.write_bytes(database.read_bytes()[:60_000])
    assert f"Move {database}" in old.attempt("restore", "site.zip", "--replace").stderr
    for file in old.data.glob("tercet.sqlite3*"):
        file.unlink()
    assert old.run("restore", "site.zip").startswith("pairs@1")
    assert database.stat().st_mode & 0o077 == 0


def test_a_database_from_a_later_version_is_left_alone(old):
    with closing(sqlite3.connect(old.data / "tercet.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (NULL, 'annotate', '9999_later', '2030-01-01')"
        )
    assert "later Tercet" in old.attempt("stats", "pairs").stderr

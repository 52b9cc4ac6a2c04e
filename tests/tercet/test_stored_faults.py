"""Projects that version 0.1.0 left in a wrong state must open, keep their releases, and be carried on."""

import json
import shutil

import pytest

from tests.servers import wait_for
from tests.support import FIXTURES, ROOT

STORED = ROOT / "tests" / "stored" / "0.1.0-faults"
TOKENS = """
from annotate.people.members import add_member, issue_token
people = {"Lea": "lead", "Ben": "annotator", "Dana": "annotator", "Eva": "annotator"}
result = {
    project.slug: {name: issue_token(add_member(project, name=name, role=role)) for name, role in people.items()}
    for project in Project.objects.all()
}
"""


class Api:
    def __init__(self, site, slug, tokens):
        self.site = site
        self.slug = slug
        self.clients = {name: site.client(token) for name, token in tokens.items()}

    def call(self, method, route, *, by="Lea", **arguments):
        response = self.clients[by].request(method, f"/projects/{self.slug}/{route}", **arguments)
        assert response.status_code == 200, response.text
        return response

    def get(self, route):
        return self.call("GET", route).json()

    def release(self, **options):
        number = self.call("POST", "releases/", json=options).json()["result"]["release"]
        return self.get(f"releases/{number}/")

    def export(self, **options):
        job = self.call("POST", "exports/", json={"type": "jsonl", **options}).json()
        return [json.loads(line) for line in self.call("GET", f"exports/{job['id']}/").text.splitlines()]

    def served(self, name):
        return self.call("POST", "next/", by=name).json()["assignments"]

    def vote(self, name, token, label):
        return self.clients[name].put(f"/assignments/{token}/vote/", json={"label": label}).status_code

    def column(self, query):
        joined = "JOIN annotate_item i ON i.id = x.item_id JOIN annotate_project p ON p.id = i.project_id"
        return [value for (value,) in self.site.query(f"{query.format(joined)} AND p.slug = '{self.slug}'")]

    def token_of(self, name):
        voter = f"x.member_id IN (SELECT id FROM annotate_member WHERE name = '{name}')"
        return self.column(f"SELECT token FROM annotate_assignment x {{}} WHERE {voter}")[0]


def check_verdicts(projects):
    changed = projects["example-changed"]
    (flag,) = changed.column("SELECT text FROM annotate_event x {} WHERE kind = 'flagged' AND i.flagged")
    assert "it was not blind" in flag

    stale = projects["stale-ruling"]
    assert [(row["Label"], row["Gold"]) for row in stale.export(rulings=True)] == [("Neutral", "Yes")]
    assert stale.column("SELECT x.label FROM annotate_event x {} WHERE kind = 'lapsed'") == [2]
    assert stale.release()["number"] == 2
    sound = projects["sound-ruling"]
    assert sound.vote("Ben", sound.token_of("Ben"), "Other") == 200
    assert sound.export(rulings=True)[0]["Label"] == "Contradiction"

    stuck = projects["stuck-example"]
    assert stuck.get("stats/")["pending"] == 0
    stuck.site.evaluate("""
        from annotate.people.setting_aside import set_aside
        result = set_aside(Member.objects.get(project__slug="stuck-example", name="Ben"), aside=False)
    """)
    assert stuck.get("stats/")["majority"] == 1

    extra = projects["extra-votes"]
    assert (extra.served("Ben"), extra.get("stats/")["votes"]) == ([], 4)
    assert [extra.vote(name, extra.token_of(name), "Neutral") for name in ("Ben", "Dana")] == [409, 200]
    assert len(extra.served("Eva")) == 1

    wait_for(lambda: projects["half-aside"].get("stats/")["votes"] == 2)
    (replacement,) = projects["corrected"].get("items/?id=a1")["results"]
    assert (replacement["fields"]["premise"], replacement["replaces"]) == ("Mended.", "a1")


def check_releases(projects):
    lopsided = projects["all-train"]
    assert "No item is in validation or test." in " ".join(lopsided.get("releases/1/")["notes"])
    assert set(lopsided.release(splits="train=50,test=50")["splits"]) == {"train", "test"}
    assert {row["split"] for row in lopsided.export(release=1)} == {"train"}

    for slug, items in (("empty-release", 12), ("half-undone", 16)):
        projects[slug].call(
            "POST", "imports/", files={"file": ("votes.csv", (FIXTURES / "votes.csv").read_bytes())}
        )
        assert projects[slug].release()["splits"] == {"test": items}

    killed = projects["killed-release"]
    assert {row["split"] for row in killed.export()} == {"test"}
    release = killed.release(splits="train=75,test=25")
    assert (release["number"], release["splits"]) == (1, {"train": 3, "test": 1})

    for release in (None, 1):
        for kind in ("gold", "votes"):
            row = projects["clashing-fields"].export(release=release, format=kind)[0]
            assert {"At noon.", "Three sheep."} <= set(row.values())


def carry_on(site):
    site.serve()
    tokens = site.evaluate(TOKENS)
    projects = {slug: Api(site, slug, theirs) for slug, theirs in tokens.items()}
    check_verdicts(projects)
    check_releases(projects)
    for slug, checksum in json.loads((STORED / "checksums.json").read_text()).items():
        assert projects[slug].get("releases/1/")["checksum"] == checksum
        projects[slug].export(release=1)  # which verifies that checksum


def test_the_data_folder_is_carried_on(site):
    shutil.copytree(STORED / "data", site.data)
    carry_on(site)


@pytest.mark.postgres_only
@pytest.mark.both_databases
def test_the_backup_is_carried_on(site):
    site.run("restore", STORED / "backup.zip")
    carry_on(site)

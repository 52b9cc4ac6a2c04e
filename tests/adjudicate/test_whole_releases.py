"""A release exists whole or not at all, and what is said about it comes from it alone."""

import signal
import textwrap

import pytest

from adjudicate.dashboard.auditing import audit_project
from adjudicate.exports.writing import export
from adjudicate.releases.freezing import make_release
from annotate.items.undoing import undo_import
from annotate.models import Item
from tercet.errors import TercetError
from tercet.exporting.datasets import gather
from tests.support import import_rows, pairs, write_jsonl

KILLED_MIDWAY = """
    import os
    from adjudicate.releases.freezing import make_release
    halves = [("train", 0.5), ("test", 0.5)]
    make_release(Project.objects.get(), shares=halves, progress=lambda done, total: os.kill(os.getpid(), 9))
"""


def finished(count, **columns):
    return pairs(count, votes=["n", "n"], **columns)


def card(project, folder, release=None):
    export(gather(project, release, format="hf"), folder, format="hf")
    return (folder / "README.md").read_text(encoding="utf-8")


def test_an_import_cannot_be_undone_while_a_release_is_made(project):
    import_rows(project, finished(900))
    import_rows(project, finished(5, premise="Later {}."))
    refusals = []

    def undo(done, total):
        if done < total:
            with pytest.raises(TercetError) as refusal:
                undo_import(project.imports.latest("pk"))
            refusals.append(str(refusal.value))

    assert make_release(project, progress=undo).release.items.count() == Item.of(project).count() == 905
    assert refusals == ["A release of this project is being made. Try again when it is done."]


def test_an_undo_that_cannot_see_the_lock_stops_the_release(project, settings, tmp_path):
    import_rows(project, finished(5))

    def undo_on_another_host(done, total):
        settings.DATA_DIR = tmp_path
        undo_import(project.imports.get())

    with pytest.raises(TercetError):
        make_release(project, progress=undo_on_another_host)
    import_rows(project, finished(3))
    assert str(make_release(project).release) == "pairs@1"


@pytest.mark.both_databases
def test_a_killed_release_leaves_nothing_behind(site):
    site.run("create", "pairs", "--task", "nli4")
    site.run("import", "pairs", write_jsonl(site.folder / "open.jsonl", pairs(2, votes=["n"])))
    site.run("import", "pairs", write_jsonl(site.folder / "more.jsonl", finished(2, premise="More {}.")))
    ann = site.client(site.run("token", "pairs", "Ann"))
    site.serve()
    held = ann.post("/projects/pairs/next/", json={"count": 2}).json()["assignments"]

    def vote(label):
        return {
            ann.put(f"/assignments/{pair['id']}/vote/", json={"label": label}).status_code for pair in held
        }

    vote("Other")
    assert site.attempt("shell", "-c", textwrap.dedent(KILLED_MIDWAY)).returncode == -signal.SIGKILL
    assert vote("Neutral") == {200}
    site.run("undo-import", "pairs", "more.jsonl")
    halves = ("release", "pairs", "--splits", "train=50,test=50")
    assert site.run(*halves, "--dry-run") == "A release would hold 2 items: 1 train, 1 test."
    assert [site.run(*halves), site.run(*halves)] == ["pairs@1", "pairs@1"]
    assert sorted(site.query("SELECT split FROM adjudicate_releaseditem")) == [("test",), ("train",)]
    assert vote("Other") == {409}


def test_the_card_owns_up_to_votes_that_were_not_imported(project, tmp_path):
    import_rows(project, pairs(4, votes=["n", "n", "e", "c"]), first_votes=True)
    release = make_release(project).release
    import_rows(project, pairs(1, premise="Later.", votes=["n", "n", "e"]), first_votes=True)
    assert "The imported files had 8 more votes." in card(project, tmp_path / "release", release)
    assert "The imported files had 9 more votes." in card(project, tmp_path / "live")


def test_a_releases_card_has_only_an_audit_of_its_own_items(project, tmp_path):
    import_rows(project, finished(4))
    audit_project(project)
    first = make_release(project).release
    before = card(project, tmp_path / "before", first)
    import_rows(project, finished(3, premise="Later {}."))
    second = make_release(project).release
    audit_project(project)
    assert card(project, tmp_path / "after", first) == before
    assert "of 4 items of this release" in before
    assert "## Audit" not in card(project, tmp_path / "second", second)

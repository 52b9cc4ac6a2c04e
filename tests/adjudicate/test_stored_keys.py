"""The keys of what jobs, releases, analyses and audits store, and of what the API sends."""

import pytest

from adjudicate.dashboard.auditing import audit_project
from adjudicate.dashboard.findings import find
from adjudicate.models import Release
from adjudicate.releases.freezing import make_release
from annotate.items.importing import import_file
from annotate.models import Activity
from tercet.exporting.jobs import exported_file
from tercet.jobs import control
from tests.support import FIXTURES, csv_rows, import_rows, pairs, run_jobs

AUDIT_KEYS = {"total", "count", "accuracy", "commonest", "above_chance", "labels", "by_source"}
AUDIT_KEYS |= {"near_duplicates", "near_duplicate_examples"}


@pytest.fixture(autouse=True)
def votes(project):
    import_file(project, FIXTURES / "votes.csv")


def result_of(project, kind, **params):
    """Run a job from its params as they were stored. It names nobody, and so adds nothing to the log."""
    entries = Activity.objects.count()
    job = control.start(
        kind, scope=project.scope, title="Queued earlier", params={"project": project.pk, **params}
    )
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.error, Activity.objects.count()) == ("done", "", entries)
    return job


def test_a_release_queued_by_version_0_1_0(project):
    job = result_of(project, "release", shares=[["train", 0.5], ["test", 0.5]], seed=7)
    assert job.result == {
        "page": "/projects/pairs/releases/1/",
        "message": "Release 1 is made.",
        "release": 1,
    }
    release = Release.of(project).get()
    assert (release.shares, release.seed) == ([["train", 0.5], ["test", 0.5]], 7)


def test_an_export_queued_by_version_0_1_0(project):
    options = {"format": "gold", "exact": False, "only_gold": True}
    job = result_of(project, "export", release=None, name="pairs-gold.csv", rulings=False, options=options)
    gold = [row for row in csv_rows(FIXTURES / "gold.csv") if row["Gold"] == "Yes"]
    assert csv_rows(exported_file(job)) == gold
    assert set(job.result) == {"page", "download", "notes"}


def test_a_queued_preview(project):
    job = result_of(project, "preview-release", splits="", seed=None)
    page = f"/projects/pairs/releases/?preview={job.pk}"
    assert job.result == {"page": page, "splits": {"test": 12}, "seed": 0, "warning": ""}


def test_an_analysis_queued_by_version_0_1_0(project):
    assert result_of(project, "analysis", state="then").result == {"page": "/projects/pairs/"}
    finding = find(project, "analysis")
    analysis = finding.data
    assert finding.fingerprint == "then"
    slices = {"without_author", "by_source", "over_time", "by_label"}
    assert set(analysis) == slices | {
        "shortfall",
        "votes_by_day",
        "interval_alpha",
        "confusions",
        "pairs",
        "people",
    }
    assert analysis["shortfall"] == {"items": 0, "people": 0}
    assert set(analysis["pairs"][0]) == {"people", "value", "low", "high", "n"}
    standing = {"compared", "agreement", "kappa", "reliability", "bias", "flags"}
    assert set(analysis["people"][0]) == standing | {"id", "name", "votes", "seconds"}


def test_an_audit_queued_by_version_0_1_0(project):
    assert result_of(project, "audit").result == {"page": "/projects/pairs/audit/"}
    audit = find(project, "audit").data
    assert set(audit) == AUDIT_KEYS | {"by_author"}
    assert set(audit["labels"][0]) == {"label", "words", "length", "overlap"}


def test_a_releases_facts(project):
    make_release(project)
    import_rows(project, pairs(2, votes=["n", "n"]))
    audit_project(project)
    facts = make_release(project).release.facts
    left_out = {"pending", "excluded", "stranded", "set_aside", "votes_left_out"}
    assert set(facts) == left_out | {
        "groups",
        "splits",
        "shared_sentences",
        "shared_examples",
        "audit",
        "changes",
    }
    assert set(facts["audit"]) == AUDIT_KEYS | {"date"}
    assert facts["changes"] == {
        "added": 2,
        "removed": 0,
        "with another verdict": 0,
        "in another split": 0,
        "with other votes or another ruling": 0,
        "manual": False,
        "since": 1,
    }

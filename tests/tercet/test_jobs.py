import os
import time
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotate.models import Item, Project
from tercet.base import datafolder
from tercet.errors import TercetError
from tercet.jobs import control, running
from tercet.jobs.models import LOCAL, Job, Part
from tests.support import FIXTURES, csv_rows, import_rows, pairs

GOLD = csv_rows(FIXTURES / "gold.csv")


@running.handler("test")
def make_a_project(step):
    if step.part.params.get("fail"):
        raise TercetError("As asked.")
    with step.finishing(units=0 if step.part.last else 1):
        Project.objects.create(slug=step.part.params.get("slug", "last"), votes_wanted=step.part.attempt)


@pytest.fixture
def job(db):
    return control.start("test", scope="", title="", params={}, parts=[{"slug": "a"}, {"slug": "b"}], total=2)


def claim():
    return running.claim(running.claimable())


def drain():
    while step := claim():
        running.run(step)


def lose_workers():
    Part.objects.exclude(leased_until=None).update(leased_until=timezone.now() - timedelta(seconds=1))


def made():
    return list(Project.objects.order_by("pk").values_list("slug", "votes_wanted"))


def test_workers_share_the_parts_and_the_last_waits(job):
    first = claim()
    second = claim()
    running.run(second)
    assert claim() is None
    running.run(first)
    drain()
    job.refresh_from_db()
    assert (made(), job.state, job.done) == ([("b", 1), ("a", 1), ("last", 1)], "done", 2)


def test_a_worker_that_lost_its_lease_writes_nothing(job):
    slow = claim()
    lose_workers()
    replacement = claim()
    running.run(slow)
    assert made() == []
    running.run(replacement)
    job.refresh_from_db()
    assert (made(), job.done) == ([("a", 2)], 1)


def test_a_part_that_keeps_killing_its_worker_fails_the_job(job):
    for _ in range(3):
        assert claim()
        lose_workers()
    assert claim() is None
    job.refresh_from_db()
    assert (job.state, job.error[:23]) == ("failed", "The worker died 3 times")


def test_a_part_that_is_handed_back_is_free_at_once_and_is_no_loss(job):
    for _ in range(5):
        stopped = claim()
        running.hand_back(stopped)
    running.run(stopped)
    assert made() == []
    drain()
    assert [slug for slug, _ in made()] == ["a", "b", "last"]
    assert not job.parts.exclude(losses=0).exists()


def test_the_draft_of_a_stopped_export_is_cleared_away(lead, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    draft = datafolder.folder("exports") / ".tercet-stopped"
    draft.mkdir()
    (draft / "draft").write_text("half")
    two_days_ago = time.time() - 48 * 3600
    os.utime(draft, (two_days_ago, two_days_ago))
    import_rows(Project.objects.get(), pairs(1, author=None, label="n"), label_is="final")
    answer = lead.post("/api/v1/projects/pairs/exports/", {"format": "gold"}, content_type="application/json")
    assert answer.json().get("state") == "done"
    assert not draft.exists()


def test_an_import_goes_on_after_a_stop_while_it_cleared_away_its_last_attempt(project):
    project.imports.create(name="rows.jsonl", checksum="", item_count=2)  # as that clearing leaves it
    import_rows(project, pairs(2))
    assert Item.of(project).count() == 2


def test_cancelling_stops_a_job_and_resuming_repeats_nothing(job):
    running.run(claim())
    under_way = claim()
    control.cancel(job)
    running.run(under_way)
    assert (made(), claim()) == ([("a", 1)], None)
    control.resume(job, queue="default")
    drain()
    assert [slug for slug, _ in made()] == ["a", "b", "last"]


def test_a_refusal_becomes_the_jobs_error(db):
    job = control.start("test", scope="", title="", params={}, parts=[{"fail": True}], queue=LOCAL)
    with pytest.raises(TercetError, match="As asked"):
        running.run_here(job)


def test_a_local_job_whose_process_is_gone_is_ended(db):
    control.start("test", scope="", title="", params={}, queue=LOCAL)
    running.fail_orphans()
    assert Job.objects.get().state == "open"
    Job.objects.update(touched=timezone.now() - timedelta(hours=1))
    running.fail_orphans()
    assert Job.objects.get().state == "failed"


def test_time_left_follows_the_pace(job):
    job.paced_at = timezone.now() - timedelta(seconds=60)
    job.paced_from = 10
    job.done = 40
    job.total = 100
    assert control.time_left(job).total_seconds() == pytest.approx(120, abs=5)


def test_long_previews_imports_and_exports_wait_for_a_worker(lead, monkeypatch):
    monkeypatch.setattr("annotate.items.uploads.Upload.is_long", True)
    monkeypatch.setattr("adjudicate.jobs.LONG_ITEMS", 5)
    file = SimpleUploadedFile("votes.csv", (FIXTURES / "votes.csv").read_bytes())
    preview = lead.post("/projects/pairs/import/", {"file": file}).url
    assert "No worker is listening" in lead.get(preview).text
    drain()
    assert "12 items with 36 votes" in lead.get(preview).text
    progress = lead.post(preview).url
    assert not Item.objects.exists()
    drain()
    assert "Imported 12 items" in lead.get(progress, follow=True).text
    progress = lead.get("/projects/pairs/gold.csv").url
    drain()
    assert csv_rows(lead.get(lead.get(progress).url + "?download").getvalue()) == GOLD

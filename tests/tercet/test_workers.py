"""Real Celery workers, killed or stopped in the middle of a run."""

import os
import signal

import pytest

from tests.evaluation.models.tiny import save_tiny_causal
from tests.servers import wait_for
from tests.support import pairs, write_jsonl

pytestmark = [pytest.mark.heavy("models"), pytest.mark.both_databases]
ITEMS = 1000
START = """
from evaluation.runs.starting import ModelSettings, start_model_run
result = start_model_run(Release.objects.get(), ModelSettings(model="tiny", shots=2, sampler="random")).pk
"""
RESULT = "from evaluation.runs.results import as_json; result = as_json(Run.objects.get(pk=1))"


@pytest.fixture
def released(site):
    site.environment |= {"TERCET_MODELS_DIR": str(site.folder / "models"), "TERCET_LEASE_SECONDS": "4"}
    site.environment["OMP_NUM_THREADS"] = "1"
    save_tiny_causal(site.folder / "models" / "tiny")
    rows = pairs(ITEMS + 9, author=None, label="n", split="test")
    for number, row in enumerate(rows):
        row |= {"label": "enco"[number % 4], "split": "train" if number < 9 else "test"}
    site.run("create", "pairs", "--task", "nli4")
    site.run("import", "pairs", write_jsonl(site.folder / "pairs.jsonl", rows), "--label-is", "final")
    site.run("release", "pairs")
    return site


def progress(site):
    return site.query("SELECT done, state FROM jobs_job ORDER BY id")[0]


def kill_mid_run(site, pid, *, holders):
    leased = "SELECT count(*) FROM jobs_part WHERE leased_until IS NOT NULL AND NOT done"
    wait_for(lambda: progress(site)[0] and site.query(leased) == [(holders,)], seconds=180)
    os.kill(pid(), signal.SIGKILL)
    assert progress(site)[0] < ITEMS


def assert_ends_as_if_undisturbed(site):
    wait_for(lambda: progress(site)[1] != "open", seconds=240)
    assert progress(site) == (ITEMS, "done")
    disturbed = site.evaluate(RESULT)
    calm = site.json("score", "pairs@1", "--model", "models/tiny", "--shots", "2", "--sampler", "random")
    assert len(disturbed["items"]) == ITEMS
    for ours, expected in zip(disturbed["items"], calm["items"], strict=True):
        assert ours == {**expected, "loglikelihoods": pytest.approx(expected["loglikelihoods"], abs=1e-3)}
    assert disturbed["metrics"] == calm["metrics"]


@pytest.mark.sqlite_only
def test_the_embedded_worker_is_restarted_and_resumes(released):
    site = released
    site.serve()
    site.evaluate(START)
    kill_mid_run(
        site, lambda: int(site.query("SELECT name FROM jobs_worker")[0][0].partition("@")[0]), holders=1
    )
    assert_ends_as_if_undisturbed(site)
    assert "Starting another" in site.server.log.read_text()


@pytest.mark.sqlite_only
def test_a_run_that_is_stopped_with_the_site_goes_on_with_no_loss(released):
    site = released
    site.serve()
    site.evaluate(START)
    wait_for(lambda: progress(site)[0], seconds=180)
    site.server.terminate()
    assert site.server.wait(30) == 0
    assert progress(site)[0] < ITEMS
    assert site.query("SELECT id FROM jobs_part WHERE leased_until IS NOT NULL AND NOT done") == []
    site.serve()
    assert_ends_as_if_undisturbed(site)
    assert site.query("SELECT max(losses) FROM jobs_part") == [(0,)]


@pytest.mark.postgres_only
@pytest.mark.heavy("Redis")
def test_two_workers_on_redis_share_a_run_and_one_is_killed(released, redis):
    site = released
    doomed = site.start("worker", "--queue", "models")
    _ = site.start("worker", "--queue", "models")
    redis.stop()  # the message is lost, so only the job's row can start it
    site.evaluate(START)
    redis.start()
    kill_mid_run(site, lambda: doomed.pid, holders=2)
    assert_ends_as_if_undisturbed(site)

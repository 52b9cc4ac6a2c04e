"""Real workers that are stopped, are busy with a model, or meet a damaged message."""

import os
import signal
from contextlib import suppress

import pytest

from tests.servers import kill, wait_for
from tests.support import FIXTURES, ROOT, csv_rows, pairs, write_jsonl

pytestmark = pytest.mark.heavy("POSIX signals")
PROMPTLY = 15  # seconds: far less than a held job lasts, and far more than stopping takes
ITEMS = 3000


@pytest.fixture
def site(site):
    paths = [str(ROOT / "tests" / "holding"), *filter(None, [os.environ.get("PYTHONPATH")])]
    site.environment["PYTHONPATH"] = os.pathsep.join(paths)
    site.environment["TERCET_LEASE_SECONDS"] = "300"  # so a part goes on only if it was handed back
    site.run("create", "pairs", "--task", "nli4")
    return site


def start(site, *jobs):
    """Each is a kind, a queue and parameters. Returns the ids."""
    return site.evaluate(f"""
        from tercet.jobs import control
        scope = Project.objects.get().scope
        result = [
            control.start(kind, scope=scope, title=kind, queue=queue, params={{"project": 1, **params}}).pk
            for kind, queue, params in {jobs!r}
        ]
    """)


def hold(site, *kinds):
    for kind in kinds:
        (site.data / f"hold-{kind}").touch()


def held(site, kind):
    """Wait until a process is stuck in such a job, and return its id."""
    sign = site.data / f"held-{kind}"
    wait_for(sign.exists, seconds=40)
    pid = int(sign.read_text())
    sign.unlink()
    return pid


def let_through(site, kind):
    (site.data / f"hold-{kind}").unlink()


def is_running(pid):
    with suppress(ProcessLookupError):
        os.kill(pid, 0)
        return True
    return False


def outcome(site, job):
    ended = f"SELECT state, error FROM jobs_job WHERE id = {job} AND state <> 'open'"
    return wait_for(lambda: site.query(ended), seconds=40)[0]


def leases_and_losses(site):
    return site.query("SELECT count(leased_until), sum(losses) FROM jobs_part WHERE NOT done")[0]


def stop(process, how=signal.SIGTERM):
    os.killpg(process.pid, how)  # as a terminal sends Ctrl+C
    assert process.wait(PROMPTLY) == 0
    assert "Traceback" not in process.log.read_text()


def upload(site, path):
    """Start an import that is long enough for a worker."""
    with site.client(site.run("token", "pairs", "Lea", "--role", "lead")) as api:
        content = path.read_bytes() + b"\n" * 2_100_000
        answer = api.post("projects/pairs/imports/", files={"file": (path.name, content)})
    assert answer.status_code == 202
    return answer.json()["id"]


EXPORT = (
    "export",
    "default",
    {
        "release": None,
        "name": "gold.csv",
        "rulings": False,
        "options": {"format": "gold", "exact": False, "only_gold": False},
    },
)


def test_short_jobs_pass_models_and_a_stopped_site_hands_those_back(site):
    hold(site, "probe", "probe-set")
    site.serve()
    start(site, ("probe", "models", {}), ("probe-set", "default", {}))
    busy = [held(site, "probe"), held(site, "probe-set")]
    assert outcome(site, upload(site, FIXTURES / "votes.csv")) == ("done", "")
    assert leases_and_losses(site) == (2, 0)
    stop(site.server)
    assert not any(map(is_running, busy))
    assert leases_and_losses(site) == (0, 0)


@pytest.mark.both_databases
@pytest.mark.heavy("Redis")
def test_one_worker_for_both_queues_exports_while_a_model_loads(site, redis):
    site.run("import", "pairs", FIXTURES / "votes.csv")
    hold(site, "score")
    worker = site.start("worker")
    start(site, ("score", "models", {}))
    held(site, "score")
    (export,) = start(site, EXPORT)
    assert outcome(site, export) == ("done", "")
    assert csv_rows(site.data / "exports" / f"{export}-gold.csv") == csv_rows(FIXTURES / "gold.csv")
    redis.stop()  # a worker stops in good order without its broker too
    stop(worker)
    assert leases_and_losses(site) == (0, 0)


@pytest.mark.both_databases
def test_no_number_of_clean_restarts_fails_a_job(site):
    hold(site, "score")
    (job,) = start(site, ("score", "models", {}))
    for how in (signal.SIGTERM, signal.SIGINT, signal.SIGTERM, signal.SIGINT):
        worker = site.start("worker")
        busy = held(site, "score")
        stop(worker, how)
        assert not is_running(busy)
        assert leases_and_losses(site) == (0, 0)
    assert "No worker" in site.attempt("worker", "--check").stderr
    let_through(site, "score")
    site.start("worker")
    assert outcome(site, job) == ("done", "")


def test_it_is_no_loss_if_every_process_gets_sigterm_as_under_systemd(site):
    hold(site, "score")
    start(site, ("score", "models", {}))
    worker = site.start("worker")
    busy = held(site, "score")
    os.kill(busy, signal.SIGTERM)
    wait_for(lambda: not is_running(busy), seconds=PROMPTLY)
    stop(worker)
    assert leases_and_losses(site) == (0, 0)


def test_the_embedded_worker_hands_back_when_the_site_is_killed(site):
    hold(site, "probe")
    site.serve()
    start(site, ("probe", "models", {}))
    busy = held(site, "probe")
    kill(site.server)
    wait_for(lambda: leases_and_losses(site) == (0, 0), seconds=PROMPTLY)
    assert not is_running(busy)


def test_a_part_that_keeps_killing_its_process_fails_and_the_worker_goes_on(site):
    site.environment["TERCET_LEASE_SECONDS"] = "2"
    hold(site, "score")
    doomed, after = start(site, ("score", "models", {}), ("probe", "models", {}))
    site.start("worker")
    for _ in range(3):
        os.kill(held(site, "score"), signal.SIGKILL)  # as the system does when memory runs out
    assert "died 3 times" in outcome(site, doomed)[1]
    assert outcome(site, after) == ("done", "")


@pytest.mark.both_databases
def test_an_import_an_export_and_a_release_that_are_stopped_midway_end_rightly(site):
    scratch = site.folder / "tmp"
    scratch.mkdir()
    site.environment["TMPDIR"] = str(scratch)
    rows = pairs(ITEMS, author=None, **{f"Annotator {n}": "Neutral" for n in (1, 2, 3)})
    hold(site, "import", "export", "release")
    site.serve()

    def restart_during(kind):
        held(site, kind)
        stop(site.server)
        assert list(scratch.iterdir()) == []
        let_through(site, kind)
        site.serve()

    job = upload(site, write_jsonl(site.folder / "pairs.jsonl", rows))
    restart_during("import")
    assert outcome(site, job) == ("done", "")
    assert site.query("SELECT count(*), max(number) FROM annotate_item") == [(ITEMS, ITEMS)]
    assert site.query("SELECT count(*) FROM annotate_vote") == [(3 * ITEMS,)]

    (job,) = start(site, EXPORT)
    restart_during("export")
    assert outcome(site, job) == ("done", "")
    exported = csv_rows(site.data / "exports" / f"{job}-gold.csv")
    assert [row["Premise"] for row in exported] == [row["premise"] for row in rows]

    (job,) = start(site, ("release", "default", {"shares": [["train", 80], ["test", 20]], "seed": 1}))
    restart_during("release")
    assert outcome(site, job) == ("done", "")
    sizes = site.query("SELECT split, count(*) FROM adjudicate_releaseditem GROUP BY split")
    assert dict(sizes) == {"train": ITEMS * 8 // 10, "test": ITEMS * 2 // 10}
    assert site.query("SELECT number FROM adjudicate_release") == [(1,)]


def test_damaged_files_of_the_embedded_broker_stop_nothing(site):
    site.run("import", "pairs", FIXTURES / "votes.csv")
    broker = site.data / "broker"
    control = site.data / "broker-control"  # where version 0.1.0 kept its routes
    for folder in (broker, control):
        folder.mkdir(exist_ok=True)
    for queue in ("default", "models"):
        (control / f"{queue}.exchange").touch()
        for number, content in enumerate([b"", b'{"body": "W1t', b"\0\xff\0", b"{}", b"[]", b"null"]):
            (broker / f"{number}_damaged.{queue}.msg").write_bytes(content)
    site.serve()
    wait_for(lambda: not any(broker.iterdir()), seconds=40)
    (job,) = start(site, EXPORT)
    assert outcome(site, job) == ("done", "")
    wait_for(lambda: not any(broker.iterdir()), seconds=PROMPTLY)  # so the worker still takes messages
    assert "Starting another" not in site.server.log.read_text()

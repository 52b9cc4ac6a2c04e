"""Many volunteers at a human pace, and a team that works on through faults. Needs PostgreSQL, Redis and gunicorn.

python -m benchmarks.teams [crowd] [import] [web] [postgres] [redis]
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import httpx

from benchmarks.crowd import Team, fill, peak_megabytes
from benchmarks.generated import write_pairs
from tests.servers import Postgres, Redis, Site, kill, postgres, wait_for

_HUMAN = (2, 8)  # seconds over a pair
_HURRIED = (0, 0.05)


class _Deployment(NamedTuple):
    site: Site
    database: Postgres
    redis: Redis


@contextmanager
def _deployed(items: int) -> Iterator[_Deployment]:
    """As in docker-compose.yml."""
    with ExitStack() as stack:
        database = stack.enter_context(postgres())
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        (redis := Redis(folder)).start()
        stack.callback(redis.stop)
        site = Site(folder, DATABASE_URL=database.url(), REDIS_URL=redis.url)
        stack.callback(site.stop)
        fill(site, items)
        site.serve_on_gunicorn()
        site.start("worker")
        yield _Deployment(site, database, redis)


def _finished(site: Site) -> str:
    stats = site.json("stats", "pairs")
    return (
        f"{stats['items']:,} items have {stats['votes']:,} counted votes, and {stats['pending']} are pending"
    )


def _start_import(site: Site, lead: httpx.Client, rows: int) -> Callable[[], None]:
    """Returns what waits for its end."""
    with write_pairs(site.folder / "more.csv", rows, votes=1).open("rb") as file:
        job = lead.post("projects/more/imports/", files={"file": file}).raise_for_status().json()
    assert job["state"] == "open"

    def wait() -> None:
        def watch() -> dict:
            time.sleep(0.5)
            return lead.get(site.url + job["url"]).json()

        wait_for(lambda: watch()["state"] != "open", seconds=600)
        assert watch()["result"]["added"] == rows

    return wait


def _second_project(site: Site) -> httpx.Client:
    site.run("create", "more", "--task", "nli4")
    return site.client(site.run("token", "more", "Lead", "--role", "lead"))


def _crowd() -> str:
    with _deployed(1500) as (site, *_):
        with (team := Team(site, 200, thinking=_HUMAN)).working(to_the_end=True):
            pass
        return f"{team.report()}; {_finished(site)}"


def _import() -> str:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        stack.callback((site := Site(folder)).stop)
        fill(site, 400)
        lead = _second_project(site)
        site.serve()
        with (team := Team(site, 30, thinking=(1, 3))).working(to_the_end=True):
            start = time.perf_counter()
            _start_import(site, lead, 100_000)()
            during = (
                f"{len(team.acknowledged)} votes fell in the import's {time.perf_counter() - start:.0f} s"
            )
        return f"{team.report()}; {_finished(site)}; {during}; web {peak_megabytes(site.server.pid):.0f} MB"


def _fault(strike: Callable[[_Deployment], None], *, times: int) -> str:
    with _deployed(1500) as deployment:
        with (team := Team(deployment.site, 8, thinking=_HURRIED)).working(to_the_end=True):
            for number in range(1, times + 1):
                wait_for(lambda number=number: len(team.acknowledged) > 400 * number)
                strike(deployment)
        return f"{team.report()}; {_finished(deployment.site)}"


def _kill_web(deployment: _Deployment) -> None:
    kill(deployment.site.server)
    deployment.site.serve_on_gunicorn()


def _crash_postgres(deployment: _Deployment) -> None:
    deployment.database.stop()  # with no checkpoint, so that it must recover from its log
    time.sleep(3)
    deployment.database.start()


def _lose_redis(deployment: _Deployment) -> None:
    """A job that is started meanwhile must run once Redis is back."""
    deployment.redis.stop()
    wait = _start_import(deployment.site, _second_project(deployment.site), 20_000)
    time.sleep(5)
    deployment.redis.start()
    wait()


_RUNS = {
    "crowd": _crowd,
    "import": _import,
    "web": lambda: _fault(_kill_web, times=3),
    "postgres": lambda: _fault(_crash_postgres, times=3),
    "redis": lambda: _fault(_lose_redis, times=1),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or _RUNS:
        print(f"{name}: {_RUNS[name]()}", flush=True)

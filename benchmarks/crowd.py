"""Simulated annotators, each a thread with a connection of its own."""

import random
import statistics
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

from benchmarks.generated import write_pairs
from benchmarks.label_studio import LABELS
from tests.servers import Site

_TOKENS = """
from annotate.people.members import add_member, issue_token
project = Project.objects.get(slug="pairs")
result = [issue_token(add_member(project, name=f"{role} {{n}}", role="{role}")) for n in range({count})]
"""


class Pace(NamedTuple):
    votes_a_second: float
    median_ms: float
    errors: int

    def __str__(self) -> str:
        return f"{self.votes_a_second:.1f} votes/s, median {self.median_ms:.1f} ms, {self.errors} errors"


def flat_out(people: Sequence[Callable[[], object]], *, votes: int, seconds: float = 30) -> Pace:
    """Each call is one next-and-vote. All go on until `votes` are shared out or the time is up."""
    errors = []

    def work(person: Callable[[], object]) -> list[float]:
        times: list[float] = []
        while len(times) < votes // len(people) and (before := time.perf_counter()) < start + seconds:
            try:
                person()
                times.append(time.perf_counter() - before)
            except httpx.HTTPError as error:
                errors.append(error)
        return times

    for person in people:
        person()  # connections and caches are warm for every tool
    start = time.perf_counter()
    with ThreadPoolExecutor(len(people)) as pool:
        times = [taken for own in pool.map(work, people) for taken in own]
    return Pace(len(times) / (time.perf_counter() - start), 1000 * statistics.median(times), len(errors))


def fill(site: Site, items: int) -> None:
    """A project whose items have the author's vote, and want two more."""
    site.run("create", "pairs", "--task", "nli4")
    site.run("import", "pairs", write_pairs(site.folder / "pairs.csv", items, votes=1))


def join(site: Site, count: int, role: str = "annotator") -> list[httpx.Client]:
    return [site.client(token) for token in site.evaluate(_TOKENS.format(count=count, role=role))]


def vote_once(client: httpx.Client) -> None:
    (assignment,) = client.post("projects/pairs/next/", json={}).raise_for_status().json()["assignments"]
    client.put(f"assignments/{assignment['id']}/vote/", json={"label": "Neutral"}).raise_for_status()


class Team:
    """Volunteers who do as the labelling page does: hold three items, and send a vote until it is acknowledged."""

    def __init__(self, site: Site, size: int, *, thinking: tuple[float, float]) -> None:
        self._site = site
        self._clients = join(site, size)
        self._thinking = thinking
        self._stop = threading.Event()
        self.acknowledged: dict[str, int] = {}
        self.errors: list[str] = []
        self.waits: list[float] = []

    @contextmanager
    def working(self, *, to_the_end: bool) -> Iterator[None]:
        with ThreadPoolExecutor(len(self._clients)) as pool:
            people = [
                pool.submit(self._work, client, random.Random(n)) for n, client in enumerate(self._clients)
            ]
            try:
                yield
                for person in people if to_the_end else []:
                    person.result(600)
            finally:
                self._stop.set()
        for person in people:
            person.result()

    def report(self) -> str:
        stored = self._site.stored_votes()
        cuts = statistics.quantiles(self.waits, n=100)
        lost = sum(stored.get(key) != label for key, label in self.acknowledged.items())
        ((surplus,),) = self._site.query("SELECT count(*) FROM annotate_vote WHERE place IS NULL")
        return (
            f"{len(self.acknowledged):,} votes acknowledged, {len(stored):,} stored, {lost} lost, {surplus} surplus; "
            f"{len(self._site.miscounted_items())} items miscounted; {len(self.errors)} failed requests "
            f"{sorted(set(self.errors))}; a request took {1000 * cuts[49]:.0f} ms at the median, "
            f"{1000 * cuts[98]:.0f} at the 99th percentile and {1000 * max(self.waits):.0f} at worst"
        )

    def _work(self, client: httpx.Client, chance: random.Random) -> None:
        self._stop.wait(chance.uniform(0, self._thinking[1]))
        while (turn := self._send(client, "POST", "projects/pairs/next/", {"count": 3})) and turn[
            "state"
        ] != "done":
            if self._stop.wait(chance.uniform(*self._thinking) if turn["assignments"] else 1):
                return
            for assignment in turn["assignments"][:1]:
                label = chance.randrange(len(LABELS))
                route = f"assignments/{assignment['id']}/vote/"
                if self._send(client, "PUT", route, {"label": LABELS[label], "revision": 1}):
                    self.acknowledged[assignment["id"]] = label

    def _send(self, client: httpx.Client, method: str, route: str, body: dict) -> dict | None:
        while True:
            start = time.perf_counter()
            try:
                answer = client.request(method, route, json=body).raise_for_status().json()
                self.waits.append(time.perf_counter() - start)
                return answer
            except httpx.HTTPStatusError as error:
                self.errors.append(str(error.response.status_code))
            except httpx.TransportError as error:
                self.errors.append(type(error).__name__)
            if self._stop.wait(0.5):
                return None


def peak_megabytes(pid: int) -> float:
    """Linux alone has this."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024 / 1e6

"""Generated pairs, about as long as SNLI's, and a lead's browser to time pages with."""

import csv
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx

from benchmarks.label_studio import LABELS
from tests.servers import Site

_WORDS = [
    "žena",
    "muž",
    "dieťa",
    "beží",
    "číta",
    "po",
    "lúke",
    "v",
    "meste",
    "červený",
    "vlak",
    "sa",
    "dnes",
    "ráno",
]


def pairs(count: int, *, votes: int) -> Iterator[list[str]]:
    """A source, a premise, a hypothesis, and votes of which four in five are the intended label."""
    chance = random.Random(0)
    for number in range(count):
        texts = [f"{' '.join(chance.choices(_WORDS, k=words))} {number}." for words in (14, 7)]
        labels = [
            LABELS[number % 4] if chance.random() < 0.8 else chance.choice(LABELS) for _ in range(votes)
        ]
        yield [f"Source {number % 3}", *texts, *labels]


def write_pairs(path: Path, count: int, *, votes: int) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["source", "premise", "hypothesis", "author", "annotator1", "annotator2"][: 3 + votes]
        )
        writer.writerows(pairs(count, votes=votes))
    return path


def serve_to_lead(site: Site) -> httpx.Client:
    (setup,) = site.serve()
    client = httpx.Client(base_url=site.url, timeout=900, follow_redirects=True)
    client.get(setup)
    post(client, setup, name="Lead", password="only-for-this-benchmark")
    return client


def post(client: httpx.Client, url: str, **form: str) -> httpx.Response:
    return client.post(
        url, data={**form, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
    ).raise_for_status()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start

"""How quickly the leaderboard answers with 100 runs, on SQLite.

python -m benchmarks.leaderboard

Each run is a file that answers a tenth of the items, so it also stores a long list of missing ids. One is
scored, and the others are copies of its row, which is all that the page reads.
"""

import csv
import statistics
import tempfile
from pathlib import Path

from benchmarks.generated import pairs, seconds, serve_to_lead
from tests.servers import Site

_ITEMS = 10_000
_RUNS = 100
_TARGET = 200  # milliseconds
_BOARD = "/projects/pairs/releases/1/models/"
_COPY_RUN = f"""
    from evaluation.models import Run
    run = Run.objects.get()
    job = run.job
    for number in range(1, {_RUNS}):
        job.pk = None
        job.save()
        run.pk = None
        run.job = job
        run.name = f"system-{{number}}"
        run.save()
    result = Run.objects.count()
"""


def _write(path: Path, rows: list[list[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def _prepare(site: Site, sources: int) -> None:
    items = [["source", "premise", "hypothesis", "author", "annotator1", "annotator2"]]
    for number, (_, *cells) in enumerate(pairs(_ITEMS, votes=3)):
        items.append([f"Source {number % sources}", *cells])
    authors_vote = items[0].index("author")
    answers = [["id", "prediction"]]
    answers += [[str(number), items[number][authors_vote]] for number in range(1, _ITEMS // 10)]
    site.run("create", "pairs", "--task", "nli4")
    site.run("import", "pairs", _write(site.folder / "pairs.csv", items))
    site.run("release", "pairs")
    site.run("score", "pairs@1", "--predictions", _write(site.folder / "answers.csv", answers))
    assert site.evaluate(_COPY_RUN) == _RUNS


def _measure(site: Site, sources: int) -> None:
    _prepare(site, sources)
    lead = serve_to_lead(site)
    assert lead.get(_BOARD).text.count('name="run"') == _RUNS
    median = statistics.median(seconds(lambda: lead.get(_BOARD).raise_for_status()) for _ in range(9))
    size = f"{_RUNS} runs on {_ITEMS:,} items from {sources:,} sources"
    print(f"{size}: {1000 * median:.0f} ms (target: {_TARGET})")


if __name__ == "__main__":
    for sources in (3, 1000):
        with tempfile.TemporaryDirectory() as folder:
            site = Site(folder)
            try:
                _measure(site, sources)
            finally:
                site.stop()

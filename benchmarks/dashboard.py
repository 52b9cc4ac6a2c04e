"""How quickly the dashboard answers, on SQLite, with three votes on every item.

python -m benchmarks.dashboard
"""

import statistics
import tempfile

from benchmarks.generated import seconds, serve_to_lead, write_pairs
from tests.servers import Site, wait_for


def _measure(site: Site, items: int, target: int) -> None:
    site.run("create", "pairs", "--task", "nli4")
    site.run("import", "pairs", write_pairs(site.folder / "pairs.csv", items, votes=3))
    lead = serve_to_lead(site)
    lead.get("/projects/pairs/")
    background = seconds(
        lambda: wait_for(lambda: site.query("SELECT 1 FROM adjudicate_finding"), seconds=600)
    )
    assert "Agreement between people" in lead.get("/projects/pairs/").text
    median = statistics.median(
        seconds(lambda: lead.get("/projects/pairs/").raise_for_status()) for _ in range(9)
    )
    print(
        f"{items:,} items: {1000 * median:.0f} ms (target: {target}); the background figures took {background:.0f} s"
    )


if __name__ == "__main__":
    for items, target in [(100_000, 200), (1_000_000, 1000)]:
        with tempfile.TemporaryDirectory() as folder:
            site = Site(folder)
            try:
                _measure(site, items, target)
            finally:
                site.stop()

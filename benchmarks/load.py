"""Eight annotators who never pause, beside Label Studio and Potato. Each tool runs on its default server.

python -m venv /tmp/label-studio && /tmp/label-studio/bin/pip install label-studio==1.23.2
python -m venv /tmp/potato && /tmp/potato/bin/pip install potato-annotation==2.12.1
python -m benchmarks.load /tmp/label-studio/bin/label-studio /tmp/potato/bin/potato
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks import label_studio, potato
from benchmarks.crowd import fill, flat_out, join, peak_megabytes, vote_once
from benchmarks.generated import write_pairs
from tests.servers import Site

_PEOPLE = 8


def _measure(name: str, people: Sequence[Callable[[], object]], pid: int, *, items: int) -> float:
    alone = flat_out(people[:1], votes=50, seconds=10)
    together = flat_out(people, votes=min(items, 3000))
    print(
        f"{name}, {items:,} items: one person {alone}; eight {together}; {peak_megabytes(pid):.0f} MB",
        flush=True,
    )
    return together.votes_a_second


def _tercet(folder: Path, items: int) -> float:
    site = Site(folder)
    try:
        fill(site, items)
        people = [partial(vote_once, client) for client in join(site, _PEOPLE)]
        site.serve()
        rate = _measure("Tercet", people, site.server.pid, items=items)
        assert not site.miscounted_items()
        return rate
    finally:
        site.stop()


def _label_studio(program: Path, folder: Path, items: int) -> float:
    with label_studio.label_studio(program, folder) as (lead, pid):
        project = label_studio.new_project(lead, votes=2)
        with write_pairs(folder / "pairs.csv", items, votes=0).open("rb") as file:
            lead.post(f"/api/projects/{project}/import", files={"file": file}).raise_for_status()
        people = [label_studio.annotator(lead, project, f"person{n}") for n in range(_PEOPLE)]
        return _measure("Label Studio", people, pid, items=items)


def _potato(program: Path, folder: Path, items: int) -> float:
    with potato.potato(program, folder, items=items) as (url, pid):
        return _measure(
            "Potato", [potato.annotator(url, f"person{n}") for n in range(_PEOPLE)], pid, items=items
        )


def _in_a_folder(measure: Callable[[Path, int], float], items: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return measure(Path(folder), items)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("label_studio", type=Path)
    parser.add_argument("potato", type=Path)
    programs = parser.parse_args()
    for peer, items, target in (
        (partial(_potato, programs.potato), 1000, 3),
        (partial(_label_studio, programs.label_studio), 100_000, 20),
    ):
        print(f"Ratio: {_in_a_folder(_tercet, items) / _in_a_folder(peer, items):.1f} (target: {target})")

"""Importing and exporting, beside Label Studio. Both run on SQLite.

python -m venv /tmp/label-studio && /tmp/label-studio/bin/pip install label-studio==1.23.2
python -m benchmarks.files /tmp/label-studio/bin/label-studio
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from benchmarks.generated import pairs, post, seconds, serve_to_lead, write_pairs
from benchmarks.label_studio import annotation, label_studio, new_project
from tests.servers import Site

_IMPORTED = 100_000
_EXPORTED = 10_000


def _ours(site: Site, file: Path) -> dict[str, float]:
    site.run("create", "pairs", "--task", "nli4")
    times = {"import": seconds(lambda: site.run("import", "pairs", file))}
    site.run("create", "voted", "--task", "nli4")
    site.run("import", "voted", write_pairs(site.folder / "voted.csv", _EXPORTED, votes=3))
    lead = serve_to_lead(site)

    def download(format: str, rows: int) -> None:
        page = post(lead, "/projects/voted/export/", format=format, ending=".csv").url
        assert lead.get(f"{page}?download").text.count("\n") == rows + 1

    times["gold"] = statistics.median(seconds(lambda: download("gold", _EXPORTED)) for _ in range(3))
    times["votes"] = statistics.median(seconds(lambda: download("votes", 3 * _EXPORTED)) for _ in range(3))
    site.stop()
    return times


def _theirs(program: Path, file: Path) -> dict[str, float]:
    with label_studio(program, file.parent) as (client, _):
        voted = new_project(client)
        tasks = [
            {
                "data": {"source": s, "premise": p, "hypothesis": h},
                "annotations": list(map(annotation, votes)),
            }
            for s, p, h, *votes in pairs(_EXPORTED, votes=3)
        ]
        client.post(f"/api/projects/{voted}/import", json=tasks).raise_for_status()

        def download() -> None:
            assert (
                client.get(f"/api/projects/{voted}/export?exportType=CSV").text.count("\n")
                == 3 * _EXPORTED + 1
            )

        def upload(project: int) -> None:
            answer = client.post(
                f"/api/projects/{project}/import", files={"file": (file.name, file.read_bytes())}
            )
            assert answer.json()["task_count"] == _IMPORTED

        exported = seconds(download)
        project = new_project(client)
        return {"import": seconds(lambda: upload(project)), "gold": exported, "votes": exported}


def _million(site: Site) -> None:
    site.run("create", "million", "--task", "nli4")
    file = write_pairs(site.folder / "million.csv", 1_000_000, votes=1)
    waited = []
    taken = seconds(lambda: waited.extend(os.wait4(site.start("import", "million", file).pid, 0)))
    assert waited[1] == 0
    print(
        f"1,000,000 pairs import in {taken:.0f} s, at a peak of {waited[2].ru_maxrss / 1000:.0f} MB (target: 1,000)"
    )


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("label_studio", type=Path)
    program = parser.parse_args().label_studio
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder)
        file = write_pairs(Path(folder) / "pairs.csv", _IMPORTED, votes=1)
        try:
            ours = _ours(site, file)
            theirs = _theirs(program, file)
            for case, target in [("import", 2), ("gold", 20), ("votes", 20)]:
                ratio = theirs[case] / ours[case]
                print(
                    f"{case}: Tercet {ours[case]:.2f} s, Label Studio {theirs[case]:.1f} s, {ratio:.1f}× of {target}×"
                )
            _million(site)
        finally:
            site.stop()


if __name__ == "__main__":
    _main()

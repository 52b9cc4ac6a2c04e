"""A throwaway Potato on loopback."""

import json
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.generated import pairs
from benchmarks.label_studio import LABELS
from tests.servers import answers, free_port, kill, wait_for

_CONFIG = {
    "annotation_task_name": "Benchmark",
    "task_dir": ".",
    "output_annotation_dir": "output",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True},
    "num_annotators_per_item": 2,
    "annotation_schemes": [
        {"annotation_type": "radio", "name": "label", "description": "Label", "labels": LABELS}
    ],
}


@contextmanager
def potato(program: Path, folder: Path, *, items: int) -> Iterator[tuple[str, int]]:
    """Its address and process id."""
    rows = ({"id": str(n), "text": f"{p} / {h}"} for n, (_, p, h) in enumerate(pairs(items, votes=0)))
    (folder / "items.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    # Without a limit a person, the first two to sign up are given every item, and the rest get none.
    (folder / "config.yaml").write_text(json.dumps(_CONFIG | {"max_annotations_per_user": 2 * items // 8}))
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [str(program), "start", "config.yaml", "--host", "127.0.0.1", "-p", str(port)]
    with (folder / "potato.log").open("wb") as log:
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, start_new_session=True)
    try:
        wait_for(lambda: answers(url), seconds=120)
        yield url, server.pid
    finally:
        kill(server)


def annotator(url: str, name: str) -> Callable[[], None]:
    client = httpx.Client(base_url=url, timeout=120, follow_redirects=True)
    client.post("/register", data={"email": name, "pass": "only-for-this-benchmark"}).raise_for_status()
    seen = set()

    def vote_once() -> None:
        page = client.get("/annotate").raise_for_status().text
        item = re.search(r'id="instance_id"[^>]* value="(\d+)"', page)[1]
        assert item not in seen
        seen.add(item)
        vote = {"instance_id": item, "annotations": {"label:Neutral": "Neutral"}, "span_annotations": []}
        assert client.post("/updateinstance", json=vote).raise_for_status().json()["status"] == "success"
        client.post("/annotate", json={"action": "next_instance", "instance_id": item}).raise_for_status()

    return vote_once

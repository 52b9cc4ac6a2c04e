"""A throwaway Label Studio on loopback, with everything that calls home switched off."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.servers import answers, free_port, wait_for

LABELS = ["Entailment", "Neutral", "Contradiction", "Other"]
_CONFIG = f"""<View><Text name="p" value="$premise"/><Text name="h" value="$hypothesis"/>
<Choices name="label" toName="h">{"".join(f'<Choice value="{label}"/>' for label in LABELS)}</Choices></View>"""
_LOGIN = {"email": "lead@example.org", "password": "only-for-this-benchmark"}
_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}


@contextmanager
def label_studio(program: Path, folder: Path) -> Iterator[tuple[httpx.Client, int]]:
    """A client that is logged in, and the server's process id."""
    port = free_port()
    command = [str(program), "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
    command += ["--username", _LOGIN["email"], "--password", _LOGIN["password"]]
    environment = {**os.environ, **_OFFLINE, "LABEL_STUDIO_BASE_DATA_DIR": str(folder / "label-studio")}
    server = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=900)
    try:
        wait_for(lambda: answers(f"http://127.0.0.1:{port}/user/login/"), seconds=300)
        client.get("/user/login/")
        client.post("/user/login/", data={**_LOGIN, "csrfmiddlewaretoken": client.cookies["csrftoken"]})
        yield client, server.pid
    finally:
        server.kill()
        server.wait()


def new_project(client: httpx.Client, *, votes: int = 3) -> int:
    project = {"title": "Benchmark", "label_config": _CONFIG, "maximum_annotations": votes}
    return int(client.post("/api/projects/", json=project).raise_for_status().json()["id"])


def annotation(label: str) -> dict[str, object]:
    return {
        "result": [{"from_name": "label", "to_name": "h", "type": "choices", "value": {"choices": [label]}}]
    }


def annotator(lead: httpx.Client, project: int, name: str) -> Callable[[], None]:
    link = f"/user/signup/?token={lead.get('/api/invite').json()['token']}"
    client = httpx.Client(base_url=lead.base_url, timeout=120)
    client.get(link)
    account = _LOGIN | {"email": f"{name}@example.org", "how_find_us": "Other", "elaborate": "Benchmark"}
    assert client.post(link, data=account | {"csrfmiddlewaretoken": client.cookies["csrftoken"]}).is_redirect

    def vote_once() -> None:
        task = client.get(f"/api/projects/{project}/next/").raise_for_status().json()["id"]
        client.post(f"/api/tasks/{task}/annotations/", json=annotation("Neutral")).raise_for_status()

    return vote_once

"""A throwaway Label Studio on loopback, with everything that calls home switched off."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.servers import free_port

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
def label_studio(program: Path, folder: Path) -> Iterator[httpx.Client]:
    """A client that is logged in."""
    port = free_port()
    command = [str(program), "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(port)]
    command += ["--username", _LOGIN["email"], "--password", _LOGIN["password"]]
    environment = {**os.environ, **_OFFLINE, "LABEL_STUDIO_BASE_DATA_DIR": str(folder / "label-studio")}
    server = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=900)
    try:
        for _ in range(300):
            with suppress(httpx.TransportError):
                client.get("/user/login/")
                break
            time.sleep(1)
        client.post("/user/login/", data={**_LOGIN, "csrfmiddlewaretoken": client.cookies["csrftoken"]})
        yield client
    finally:
        server.kill()
        server.wait()


def new_project(client: httpx.Client) -> int:
    project = {"title": "Benchmark", "label_config": _CONFIG, "maximum_annotations": 3}
    return int(client.post("/api/projects/", json=project).raise_for_status().json()["id"])


def annotation(label: str) -> dict[str, object]:
    return {
        "result": [{"from_name": "label", "to_name": "h", "type": "choices", "value": {"choices": [label]}}]
    }

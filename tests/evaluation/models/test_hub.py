"""Loading by name, through the real client, from a stand-in hub on loopback."""

import hashlib
import json
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from evaluation.scorers import ScorerError, load_scorer
from tests.evaluation.models.tiny import save_tiny_causal

pytestmark = pytest.mark.heavy("models")

FIRST = "1" * 40
SECOND = "2" * 40


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        path = self.path.partition("?")[0]
        hub.asked.append(path)
        if hub.refusal:
            return self.reply(hub.refusal[0], b"", {"X-Error-Code": hub.refusal[1]})
        commit = next((commit for commit in hub.commits if commit in path), list(hub.commits)[-1])
        files = {file.name: file.read_bytes() for file in Path(hub.commits[commit]).iterdir()}
        tags = {name: hashlib.sha1(body).hexdigest() for name, body in files.items()}
        if "/tree/" in path:
            listing = [
                {"type": "file", "path": name, "size": len(files[name]), "oid": tags[name]} for name in files
            ]
            return self.reply(200, json.dumps(listing).encode(), {})
        if path.startswith("/api/"):
            about = {"id": "lab/tiny", "sha": commit, "siblings": [{"rfilename": name} for name in files]}
            return self.reply(200, json.dumps(about).encode(), {})
        name = path.rpartition("/")[2]
        return self.reply(200, files[name], {"X-Repo-Commit": commit, "ETag": tags[name]})

    do_HEAD = do_GET

    def reply(self, status, body, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(llama, tmp_path, monkeypatch):
    from evaluation.pretrained import files, loading

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.commits = {FIRST: llama}
    server.asked = []
    server.refusal = None
    where = {
        "endpoint": f"http://127.0.0.1:{server.server_port}",
        "cache_dir": tmp_path / "cache",
        "token": False,
    }
    for name in ("hf_hub_download", "snapshot_download"):
        monkeypatch.setattr(files, name, partial(getattr(files, name), **where))
    monkeypatch.setattr(loading, "_loaded", {})
    # The client waits between attempts at a hub that is down.
    monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", lambda _: None)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_revision_pins_the_weights_when_the_hub_moves_on(hub, tmp_path, capfd):
    capfd.readouterr()
    assert load_scorer("lab/tiny").details["revision"] == FIRST
    assert capfd.readouterr() == ("", "")
    hub.commits[SECOND] = save_tiny_causal(tmp_path / "second", max_tokens=100)
    assert load_scorer("lab/tiny").details["max_tokens"] == 100
    details = load_scorer("lab/tiny", revision=FIRST).details
    assert (details["revision"], details["max_tokens"]) == (FIRST, 4096)
    hub.asked.clear()
    load_scorer("lab/tiny", revision=FIRST)
    assert hub.asked == []


def test_code_and_pickles_are_not_downloaded(hub, llama):
    Path(llama, "model.safetensors").rename(Path(llama, "pytorch_model.bin"))
    Path(llama, "own.py").touch()
    with pytest.raises(ScorerError, match="lab/tiny has no complete safetensors weights"):
        load_scorer("lab/tiny")
    assert [path for path in hub.asked if path.endswith((".bin", ".py"))] == []


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (401, "RepoNotFound", 'There is no model "lab/tiny"'),
        (403, "", 'There is no model "lab/tiny"'),
        (401, "GatedRepo", "lab/tiny is gated; accept its terms"),
        (404, "RevisionNotFound", "lab/tiny has no revision"),
        (404, "EntryNotFound", r"lab/tiny has no config\.json"),
        (503, "", "The hub could not be reached"),
    ],
)
def test_the_hubs_refusals_become_sentences(hub, status, code, message):
    hub.refusal = (status, code)
    with pytest.raises(ScorerError, match=message):
        load_scorer("lab/tiny")


@pytest.mark.parametrize("name", ["", "/no/such/folder", "two words", "x" * 300, "a\0b"])
def test_a_name_that_is_nothing_is_refused_without_asking(hub, name):
    with pytest.raises(ScorerError, match="neither a folder nor a hub name"):
        load_scorer(name)
    assert hub.asked == []


def test_without_the_hub_only_a_downloaded_model_loads(hub, llama):
    load_scorer("lab/tiny")
    load_scorer(llama)
    hub.shutdown()
    hub.server_close()
    assert load_scorer("lab/tiny").details["revision"] == FIRST
    with pytest.raises(ScorerError, match="The hub could not be reached to download lab/other"):
        load_scorer("lab/other")

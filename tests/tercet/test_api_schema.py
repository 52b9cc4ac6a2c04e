"""The OpenAPI schema, and generated requests against a real server."""

import subprocess
import sys

import pytest
from django.core.management import call_command

from tests.support import FIXTURES

CONFIG = """
[parameters]
"path.slug" = "pairs"
"path.id" = 1
"path.number" = 1

[[operations]]
include-path-regex = "/assignments/"
parameters = {{ "path.id" = "{assignment}" }}
"""


def test_the_schema_is_valid_and_describes_every_route(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/projects/{slug}/runs/" in (tmp_path / "schema.yaml").read_text()


def test_the_groups_of_routes_keep_their_names(client):
    """A group is named after its module, and generated clients name their classes after the group."""
    paths = client.get("/api/v1/schema/?format=json").json()["paths"]
    tags = {tag for methods in paths.values() for operation in methods.values() for tag in operation["tags"]}
    assert tags == {
        "exports",
        "imports",
        "invites",
        "items",
        "jobs",
        "labelling",
        "projects",
        "releases",
        "runs",
    }


@pytest.mark.heavy("schemathesis", "Redis")
@pytest.mark.both_databases
@pytest.mark.postgres_only  # which is the stricter about what it is sent
def test_generated_requests_find_no_server_error(site, redis):
    """With Redis the site starts no worker, so none of the made-up models is ever asked of the Hub."""
    site.run("create", "pairs", "--task", "nli4")
    token = site.run("token", "pairs", "Robot", "--role", "lead")
    site.serve()
    api = site.client(token)
    for name in ("votes.csv", "to-label.csv"):
        files = {"file": (name, (FIXTURES / name).read_bytes())}
        api.post("projects/pairs/imports/", files=files).raise_for_status()
    api.post("projects/pairs/releases/", json={}).raise_for_status()
    api.post("projects/pairs/runs/", json={"release": 1, "model": "commonest"}).raise_for_status()
    api.patch("projects/pairs/", json={"leads_vote": True}).raise_for_status()
    (assignment,) = api.post("projects/pairs/next/", json={}).json()["assignments"]
    (site.folder / "schemathesis.toml").write_text(CONFIG.format(assignment=assignment["id"]))
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/v1/schema/"]
    command += ["--header", f"Authorization: Token {token}", "--exclude-path", "/api/v1/token/"]
    command += ["--checks", checks, "--phases", "coverage,fuzzing", "--max-examples", "12", "--seed", "1"]
    result = subprocess.run(command, cwd=site.folder, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + site.server.log.read_text()[-3000:]
    assert "Traceback" not in site.server.log.read_text()
    assert api.get("projects/").status_code == 200  # the token worked to the end

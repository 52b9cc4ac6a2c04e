"""The compose file, its commands as plain processes, and the settings behind a proxy."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from tests.servers import free_port, wait_for
from tests.support import FIXTURES, ROOT

PUBLIC = "https://tercet.example.org"  # only ever a header or a setting: every request goes to loopback
GIVEN = {"TERCET_PUBLIC_URL": PUBLIC, "POSTGRES_PASSWORD": "p@ss/word#1"}
needs_compose = pytest.mark.heavy("docker-compose")


def compose(*options, given=GIVEN):
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not on PATH")
    command = ["docker-compose", "--env-file", os.devnull, *options, "config", "--format", "json"]
    return subprocess.run(
        command, cwd=ROOT, env={"PATH": os.environ["PATH"], **given}, capture_output=True, text=True
    )


def services(*options):
    result = compose(*options)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)["services"]


@needs_compose
@pytest.mark.parametrize(("options", "more"), [([], set()), (["--profile", "gpu"], {"gpu-worker"})])
def test_each_profile_is_valid_and_only_the_site_is_published(options, more):
    found = services(*options)
    assert set(found) == {"web", "worker", "postgres", "redis"} | more
    assert all(service["healthcheck"]["test"] and service["volumes"] for service in found.values())
    # Docker's own 10 seconds are fewer than gunicorn's 30 for open requests.
    assert {found[name]["stop_grace_period"] for name in {"web", "worker"} | more} == {"40s"}
    published = [
        (name, port["host_ip"]) for name, service in found.items() for port in service.get("ports", [])
    ]
    assert published == [("web", "127.0.0.1")]
    assert re.search(r"^USER tercet$", (ROOT / "Dockerfile").read_text(), re.M)


@needs_compose
def test_there_is_no_default_password():
    result = compose(given={"TERCET_PUBLIC_URL": PUBLIC})
    assert result.returncode
    assert "choose a password" in result.stderr


def test_the_deployment_check_is_clean(site):
    site.environment["TERCET_PUBLIC_URL"] = PUBLIC
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.parametrize("url", ["tercet.example.org", f"{PUBLIC}/tercet"])
def test_a_public_url_that_cannot_work_is_refused(site, url):
    site.environment["TERCET_PUBLIC_URL"] = url
    assert "TERCET_PUBLIC_URL must be like" in site.attempt("stats", "pairs").stderr


@needs_compose
@pytest.mark.both_databases
@pytest.mark.postgres_only
def test_the_compose_commands_run_a_site_behind_a_proxy(site):
    found = services("--profile", "gpu")
    redis = free_port()
    ports = {"8000": site.port, "6379": redis, "5432": urlsplit(site.environment["DATABASE_URL"]).port}
    site.environment |= found["web"]["environment"] | {
        "DATABASE_URL": site.environment["DATABASE_URL"],
        "REDIS_URL": f"redis://127.0.0.1:{redis}/0",
        "GUNICORN_CMD_ARGS": f"--bind 127.0.0.1:{site.port}",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }

    def healthy(name):
        check = [
            re.sub("|".join(ports), lambda m: str(ports[m[0]]), w)
            for w in found[name]["healthcheck"]["test"][1:]
        ]
        return subprocess.run(check, env=site.environment, capture_output=True).returncode == 0

    assert healthy("postgres")
    started = {}
    for name in ("redis", "web", "worker"):
        assert not healthy(name)
        more = ["--bind", "127.0.0.1", "--port", redis] if name == "redis" else []
        started[name] = site.start_program(*found[name]["command"], *more)
        wait_for(lambda name=name: healthy(name))
    site.start_program(*found["gpu-worker"]["command"])
    wait_for(
        lambda: site.query("SELECT count(DISTINCT name) FROM jobs_worker WHERE queue = 'models'") == [(2,)]
    )

    # As a proxy would pass a browser's requests on. A browser sends secure cookies to the proxy alone.
    setup = re.search(f"{PUBLIC}(/setup/\\S+)", started["web"].log.read_text())[1]
    proxy = httpx.Client(base_url=site.url, headers={"X-Forwarded-Proto": "https", "Origin": PUBLIC})
    form = proxy.get(setup)
    assert "max-age" in form.headers["Strict-Transport-Security"]
    account = {"name": "Lea", "password": "lúka plná oviec", "csrfmiddlewaretoken": form.cookies["csrftoken"]}
    joined = proxy.post(setup, data=account, headers={"Cookie": f"csrftoken={form.cookies['csrftoken']}"})
    assert joined.status_code == 302
    assert all("Secure" in cookie for cookie in joined.headers.get_list("Set-Cookie"))
    assert (
        proxy.get("/login/", headers={"X-Forwarded-Proto": "http"}).headers["Location"] == f"{PUBLIC}/login/"
    )
    assert proxy.get("/static/tercet/label.js").status_code == 200

    site.run("create", "pairs", "--task", "nli4")
    api = site.client(site.run("token", "pairs", "Lea"))
    assert api.post("projects/pairs/invites/", json={}).json()["link"].startswith(f"{PUBLIC}/join/")
    long = (FIXTURES / "votes.csv").read_bytes() + b"\n" * 2_100_000
    job = api.post("projects/pairs/imports/", files={"file": ("votes.csv", long)})
    assert job.status_code == 202
    wait_for(lambda: api.get(f"projects/pairs/jobs/{job.json()['id']}/").json()["state"] != "open")
    assert api.get("projects/pairs/stats/").json()["gold"] == 8
    assert (site.folder / "appendonlydir").is_dir()

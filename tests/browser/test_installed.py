"""Tercet as it is installed away from a checkout, with nothing but its declared dependencies."""

import shutil
import subprocess
import sys

import httpx
import pytest

from tests.browser.main_job import do_the_main_job
from tests.servers import Site
from tests.support import ROOT

pytestmark = pytest.mark.heavy("Chromium", "a package index")


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def check_installation(environment, folder, new_page):
    folder.mkdir()
    python = environment / "bin" / "python"
    assert str(environment) in run(python, "-c", "import tercet; print(tercet.__file__)", cwd=folder)
    assert "serve" in run(environment / "bin" / "tercet", cwd=folder)
    site = Site(folder, python=python)
    try:
        do_the_main_job(site, new_page)
        assert "Heslo" in httpx.get(f"{site.url}/login/", headers={"Accept-Language": "sk"}).text
        assert httpx.get(f"{site.url}/api/v1/schema/").json()["info"]["title"] == "Tercet"
    finally:
        site.stop()


def test_a_wheel_and_a_git_url_do_the_main_job(tmp_path, new_page):
    source = tmp_path / "source"
    environment = tmp_path / "environment"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__"))
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "All", cwd=source)
    run(sys.executable, "-m", "venv", "--without-pip", environment, cwd=tmp_path)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", source, cwd=tmp_path)
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        environment / "bin" / "python",
        "install",
        "--no-compile",
    ]

    run(*install, *tmp_path.glob("tercet-*.whl"), cwd=tmp_path)
    check_installation(environment, tmp_path / "from-wheel", new_page)
    run(*install, "--force-reinstall", "--no-deps", f"git+{source.as_uri()}", cwd=tmp_path)
    check_installation(environment, tmp_path / "from-git", new_page)

"""Throwaway servers on free loopback ports."""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import psycopg


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, *, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)
    return result


def answers(url):
    try:
        return httpx.get(url, follow_redirects=True).status_code == 200
    except httpx.TransportError:
        return False


def kill(process):
    """With no warning, and with the children that are in its group."""
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
    process.wait(30)


class Postgres:
    def __init__(self, folder):
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        if not found:
            sys.exit("The full tests need PostgreSQL's initdb. Install PostgreSQL.")
        self._programs = Path(found).resolve().parent
        self._folder = folder
        self.port = free_port()
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses root
        if self._user:
            shutil.chown(folder, self._user)
        self._run(
            "initdb", "--auth=trust", "--username=tercet", "--encoding=UTF8", "--no-locale", "--no-sync"
        )

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder}"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def url(self):
        return f"postgres://tercet@127.0.0.1:{self.port}/postgres"


@contextmanager
def postgres():
    with tempfile.TemporaryDirectory(prefix="tercet-pg-") as folder:
        server = Postgres(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()


class Redis:
    def __init__(self, folder):
        self._folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", "", "--dir", self._folder]
        self._process = subprocess.Popen(["redis-server", *options], stdout=subprocess.PIPE)
        assert any(b"Ready to accept" in line for line in self._process.stdout)

    def stop(self):
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()


def new_database(server_url):
    name = f"site_{secrets.token_hex(4)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server_url.rpartition('/')[0]}/{name}"


class Site:
    """Tercet as a user has it: commands in their own processes, and a real server."""

    def __init__(self, folder, *, python=sys.executable, **environment):
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.environment = {
            **os.environ,
            "TERCET_DATA_DIR": str(self.data),
            "DATABASE_URL": "",
            **environment,
        }
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command compiles Tercet anew
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [str(python), "-P", "-m", "tercet"]
        self._wrapper = []
        self._processes = []

    def wrap_commands(self, *wrapper):
        """From now on each command is run through this program, such as `nsenter`."""
        self._wrapper = list(map(str, wrapper))

    def attempt(self, *arguments):
        command = [*self._wrapper, *self._command, *map(str, arguments)]
        result = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, timeout=900
        )
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def run(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def evaluate(self, code):
        """Run Python against the site's database, and return what it leaves in `result`."""
        program = f"import json\n{textwrap.dedent(code)}\nprint(json.dumps(result))"
        return json.loads(self.run("shell", "--verbosity=0", "-c", program))

    def query(self, statement):
        """For watching the database more often than a command could start."""
        url = self.environment["DATABASE_URL"]
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(self.data / "tercet.sqlite3")
        ) as connection:
            return connection.execute(statement).fetchall()

    def stored_votes(self):
        """The place of the label, by the id under which the item was served."""
        served = "JOIN annotate_assignment a ON (a.item_id, a.member_id) = (v.item_id, v.voter_id)"
        return dict(self.query(f"SELECT a.token, v.label FROM annotate_vote v {served}"))

    def miscounted_items(self):
        """Those whose counted votes and open slots do not add up to what they want."""
        return self.query("""
            SELECT number FROM annotate_item i
            WHERE counted <> (SELECT count(*) FROM annotate_vote WHERE item_id = i.id AND place IS NOT NULL)
            OR wanted <> counted + (SELECT count(*) FROM annotate_slot WHERE item_id = i.id)
        """)

    def start(self, *arguments):
        return self.start_program(*self._command, *arguments)

    def start_program(self, *command):
        log = self.folder / f"process-{len(self._processes)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*self._wrapper, *map(str, command)],
                env=self.environment,
                cwd=self.folder,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        process.log = log
        self._processes.append(process)
        return process

    def serve(self, *arguments):
        """Start the site and return the links that it printed."""
        self._wait_for(self.start("serve", "--port", self.port, *arguments))
        return re.findall(r"http://\S+", self.server.log.read_text())[1:]

    def serve_on_gunicorn(self):
        options = ["--config", "python:tercet.gunicorn", "--bind", f"127.0.0.1:{self.port}"]
        self._wait_for(self.start_program(self._command[0], "-m", "gunicorn", *options))

    def _wait_for(self, server):
        self.server = server

        def ready():
            assert self.server.poll() is None, self.server.log.read_text()
            return answers(f"{self.url}/healthz")

        wait_for(ready)

    def client(self, token):
        return httpx.Client(
            base_url=f"{self.url}/api/v1", headers={"Authorization": f"Token {token}"}, timeout=60
        )

    def stop(self):
        for process in self._processes:
            kill(process)


POSTGRES = os.environ.get("TEST_POSTGRES_URL")

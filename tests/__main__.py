"""What `manage.py test` runs: pytest, and with --all the database tests again on PostgreSQL."""

import os
import subprocess
import sys

from tests.servers import postgres

NO_TESTS = 5

command = [
    sys.executable,
    "-m",
    "pytest",
    "--numprocesses=auto",
    "--maxprocesses=4",
    "--dist=worksteal",
    *sys.argv[1:],
]
environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "tests.settings", "TEST_POSTGRES_URL": ""}
environment.setdefault("OMP_NUM_THREADS", "1")  # each core has a process of tests already
status = subprocess.call(command, env=environment)
if "--all" in sys.argv:
    with postgres() as server:
        second = subprocess.call(command, env={**environment, "TEST_POSTGRES_URL": server.url()})
    status = status or (0 if second == NO_TESTS else second)
sys.exit(status)

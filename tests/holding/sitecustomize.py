"""Python runs this at start-up in the processes of a test that puts this folder on PYTHONPATH.

It holds a job in a call that lets no other thread of its process run, as a model's library may.
The test makes a file `hold-KIND` in the data folder, and a held process writes its id to `held-KIND`.
Jobs that need a model are replaced by that wait. Imports, exports and releases are real, and are held midway.
"""

import ctypes
import os
import sys
import time
from pathlib import Path

DATA = Path(os.environ["TERCET_DATA_DIR"])


def hold(kind):
    if not (DATA / f"hold-{kind}").exists():
        return
    (DATA / "holder").write_text(str(os.getpid()))
    (DATA / "holder").replace(DATA / f"held-{kind}")
    deadline = time.monotonic() + 100
    while time.monotonic() < deadline:  # a signal cuts a sleep short
        ctypes.PyDLL(None).sleep(100)  # PyDLL keeps the interpreter's lock


def stand_in(step):
    hold(step.job.kind)
    step.finish({})


def watch(event, arguments):
    if event == "import" and arguments[0] == "evaluation.probe_sets.running":
        from tercet.jobs import running

        for kind in ("probe", "probe-set", "score"):
            running.handler(kind)(stand_in)
        report = running.Step.progress

        def progress(step, done, total):
            report(step, done, total)
            hold(step.job.kind)

        running.Step.progress = progress
    elif event == "os.rename" and Path(arguments[1]).parent.name == "exports":
        hold("export")


sys.addaudithook(watch)

"""The process in which a worker runs parts, one after another.

A part may be deep in a model's forward pass, where no signal handler runs. In a process of its own it can
be ended at any moment, and its memory goes back to the system. The worker writes a part's id and attempt
as a line of JSON, and the runner answers with a line that says why the part failed, if it did.
"""

import gc
import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, cast

import django
from django.db import InterfaceError, OperationalError, connection

from tercet.jobs.children import child, when_let_go


class Runner:
    """The worker's handle on a runner."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.process = process
        self._answers: SimpleQueue[str | None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def run(self, *, part: int, attempt: int, stopping: threading.Event) -> str | None:
        """Why the part failed, or "" if it did not. None if the runner died, or `stopping` was set first."""
        requests = cast(IO[bytes], self.process.stdin)
        with suppress(OSError):  # it has died, which the listener reports
            os.write(requests.fileno(), _line([part, attempt]))
        while not stopping.is_set():
            with suppress(Empty):
                return self._answers.get(timeout=0.1)
        return None

    def _listen(self) -> None:
        with suppress(ValueError):  # the pipe was closed on this side
            for line in cast(IO[bytes], self.process.stdout):
                self._answers.put(json.loads(line))
        self._answers.put(None)


@contextmanager
def started_runner() -> Iterator[Runner]:
    """On leaving it is killed with no clean-up of its own, which could take minutes. Every job is written to
    be taken up again after that. Its temporary files go into one folder, which is removed for it.
    """
    with (
        tempfile.TemporaryDirectory(prefix="tercet-job-", ignore_cleanup_errors=True) as scratch,
        child(
            ["tercet.jobs.runner", scratch],
            patience=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "TMPDIR": scratch},
        ) as process,
    ):
        yield Runner(process)


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def _main(scratch: Path, lifeline: Path) -> None:
    when_let_go(lifeline, partial(_leave, scratch))
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # what a library prints goes to the log, and is never taken for an answer
    django.setup()
    from tercet.jobs import running  # models can be imported only now

    gc.freeze()  # or every collection during a long import walks through all of Django
    # Standard input is read only between parts, when no library is being loaded.
    for line in sys.stdin.buffer:
        part, attempt = json.loads(line)
        try:
            step = running.find_step(part, attempt=attempt)
            cause = running.perform(step) if step else ""
        except (OperationalError, InterfaceError) as error:
            logging.getLogger(__name__).warning("The database did not answer a job: %s", error)
            sys.exit(1)  # the lease runs out, and the part is tried again
        connection.close()
        with suppress(OSError):  # the worker is gone
            answers.write(_line(cause))
    _leave(scratch)


def _leave(scratch: Path) -> None:
    """The worker is gone. A part that loses its temporary files must not fail its job, and here it cannot:
    only the worker records failures.
    """
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    _main(Path(sys.argv[1]), Path(sys.argv[2]))

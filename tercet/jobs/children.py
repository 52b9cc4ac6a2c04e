"""Child processes that learn when their parent is done with them, or is gone.

The parent holds a lock on a file, the lifeline, and the child waits for that lock. Every system frees a
lock when its holder dies. Windows has no signal that asks a process to stop, and there a thread that waits
on standard input can block the loading of any library.
"""

import secrets
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from tercet.base import datafolder


@contextmanager
def child(module: Sequence[str], *, patience: float, **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Run `python -m` with these arguments, and a lifeline's path as the last. `options` are Popen's.

    On leaving, the child has `patience` seconds to end by itself, and is then killed.
    """
    path = datafolder.folder("running") / secrets.token_hex(8)
    # -P, or a folder of the user's called `evaluation` would shadow ours.
    command = [sys.executable, "-P", "-m", *module, str(path)]
    # In a group of its own, so that Ctrl+C reaches only the parent, which then stops it in good order.
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        options["start_new_session"] = True
    try:
        with FileLock(path) as lifeline, subprocess.Popen(command, **options) as process:
            try:
                yield process
            finally:
                lifeline.release()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(patience)
                process.kill()
    finally:
        with suppress(OSError):
            path.unlink()


def when_let_go(lifeline: Path, then: Callable[[], None]) -> None:
    """In the child: call `then`, from another thread, once the parent has let go of the lifeline."""

    def watch() -> None:
        with suppress(OSError):  # a lifeline that cannot be watched counts as cut
            lock = FileLock(lifeline)
            lock.acquire(poll_interval=0.2)
            lock.release()
            lifeline.unlink()
        then()

    threading.Thread(target=watch, daemon=True).start()

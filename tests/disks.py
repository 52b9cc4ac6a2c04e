"""A real, small disk that needs no root: a tmpfs in a user and mount namespace of its own (Linux)."""

import errno
import subprocess
from contextlib import contextmanager
from pathlib import Path


class SmallDisk:
    def __init__(self, folder, pid):
        self.folder = folder  # as the commands that are run through `wrapper` see it
        self.from_outside = Path(f"/proc/{pid}/root{folder}")
        self.wrapper = [
            *("nsenter", f"--target={pid}", "--user", "--mount", "--preserve-credentials"),
            *("env", f"--chdir={folder.parent}"),
        ]

    def fill(self, *, leave=0):
        with (self.from_outside / "filler").open("ab", buffering=0) as file:
            try:
                while True:
                    file.write(bytes(65536))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
            file.truncate(file.tell() - leave)

    def make_room(self):
        (self.from_outside / "filler").unlink()

    def make_read_only(self):
        subprocess.run([*self.wrapper, "mount", "-o", "remount,bind,ro", self.folder], check=True)


@contextmanager
def small_disk(folder, *, megabytes):
    """It is gone when the last process in its namespace ends, so nothing can be left mounted."""
    folder.mkdir()
    script = f'mount -t tmpfs -o size={megabytes}m tmpfs "$0" && echo mounted && exec cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as keeper:
        assert keeper.stdout.readline() == b"mounted\n", "this system allows no user namespaces"
        yield SmallDisk(folder, keeper.pid)

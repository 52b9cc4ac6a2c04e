"""Waitress, as `serve` runs it."""

import io
import select
import socket
import sys
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from tercet.middleware import LostBody

_MOST_CONNECTIONS = 900
_FILES_A_CONNECTION = 3  # its socket, and a temporary file each for a long request and a long answer
_OTHER_FILES = 64  # the database in each thread, locks, logs, and the files that pages read
# Python's select takes 512 sockets on Windows. Elsewhere it takes no file whose number is 1,024 or more.
_WINDOWS_SELECT = 512
_POSIX_SELECT = 1024


def web_server(listener: socket.socket, *, largest_request: int) -> Any:
    open_files = _raise_open_files(_OTHER_FILES + _FILES_A_CONNECTION * _MOST_CONNECTIONS)
    limit = connection_limit(open_files=open_files, has_poll=hasattr(select, "poll"))
    server: Any = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=6,
        connection_limit=limit,
        asyncore_use_poll=True,  # where there is no poll, Waitress falls back on select
        max_request_body_size=largest_request,
        ident="Tercet",
        clear_untrusted_proxy_headers=not settings.BEHIND_PROXY,
    )
    server.channel_class = _Channel
    return server


def connection_limit(*, open_files: int | None, has_poll: bool) -> int:
    """Callers beyond this wait for their turn. `open_files` is None on Windows, which limits no sockets."""
    if open_files is None:
        return _WINDOWS_SELECT - 12  # Waitress has sockets of its own
    if not has_poll:
        open_files = min(open_files, _POSIX_SELECT)
    affordable = (open_files - _OTHER_FILES) // _FILES_A_CONNECTION
    return max(8, min(affordable, _MOST_CONNECTIONS))


def _raise_open_files(wanted: int) -> int | None:
    """How many of `wanted` files this process may open. macOS starts it with 256, and lets it ask for more."""
    if sys.platform == "win32":
        return None
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    except (ValueError, OSError):
        return soft
    return allowed


class _Body(OverflowableBuffer):
    """Waitress keeps a long request in a temporary file, and hangs up without a word if the disk refuses it.

    This reads the request to its end, so that the site can say what happened.
    """

    _error: OSError | None = None

    def append(self, data: bytes) -> None:
        if self._error:
            return
        try:
            super().append(data)
            if self.overflowed:
                super().getfile().flush()
        except OSError as error:
            self._error = error
            self.close()

    def getfile(self) -> io.BytesIO:
        return LostBody(self._error) if self._error else super().getfile()

    def close(self) -> None:
        with suppress(OSError):  # closing retries the write that was refused
            super().close()


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)


class _Channel(HTTPChannel):
    parser_class = _Parser

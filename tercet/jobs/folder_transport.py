"""The embedded broker: kombu's folder of message files, made to outlive a damaged one."""

import logging
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual


class _Channel(filesystem.Channel):
    # kombu keeps its routing table in files, which a crash can damage too. Only fan-out needs them shared.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """kombu writes a message in place, so a crash, a full disk or a quick reader leaves an empty one."""
        try:
            payload = super()._get(queue)  # which removes the file before it parses it
            self.Message(payload, channel=self).decode()
        except Empty:
            raise
        except Exception as error:
            logging.getLogger(__name__).warning(
                "A damaged message was dropped, and no job is lost: %r", error
            )
            raise Empty from None
        return payload


class Transport(filesystem.Transport):
    Channel = _Channel

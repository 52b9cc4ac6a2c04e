"""The Celery app. Its one task carries no work: it tells a worker to look at the job rows."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from celery import Celery
from django.conf import settings

from tercet.base import datafolder

_WAKE = "tercet.wake"
_log = logging.getLogger(__name__)


def _broker() -> dict[str, Any]:
    """Celery's settings for Redis, or else for a folder of message files."""
    if settings.REDIS_URL:
        options = {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0}
        return {"broker_url": settings.REDIS_URL, "broker_transport_options": options}
    messages = str(datafolder.folder("broker"))
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport": "tercet.jobs.folder_transport:Transport",
        "broker_transport_options": {
            "data_folder_in": messages,
            "data_folder_out": messages,
            "polling_interval": 0.2,
        },
    }


app = Celery("tercet", fixups=[])
app.add_defaults(
    lambda: {
        **_broker(),
        "broker_connection_max_retries": None,
        "broker_connection_retry_on_startup": True,
        "task_ignore_result": True,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
        "worker_enable_remote_control": False,
        "worker_hijack_root_logger": False,
        "worker_prefetch_multiplier": 1,
        "worker_redirect_stdouts": False,
    }
)


def wake(queue: str) -> None:
    """A lost message costs a few seconds, until a worker looks at the rows unasked."""
    try:
        app.send_task(_WAKE, queue=queue, retry=False)
    except Exception as error:  # the job is stored, so nothing here may fail the request that made it
        _log.warning("The broker took no message, so a job may start a few seconds late: %s", error)


def listen(name: str, queues: Sequence[str], on_message: Callable[[], None]) -> None:
    """Be a Celery worker for as long as this process lives. It leaves signals alone, so any thread can."""

    @app.task(name=_WAKE)
    def woken() -> None:
        on_message()

    options = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    app.WorkController(hostname=name, queues=list(queues), pool_cls="solo", concurrency=1, **options).start()
    _log.warning("This worker no longer hears the broker, so jobs may start a few seconds late.")

"""The Celery app. Its one task carries no work: it tells a worker to look at the job rows."""

import logging
from typing import Any

from celery import Celery
from django.conf import settings
from kombu.exceptions import KombuError

from tercet import datafolder

WAKE = "tercet.wake"


def _broker() -> dict[str, Any]:
    if settings.REDIS_URL:
        options = {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0}
        return {"broker_url": settings.REDIS_URL, "broker_transport_options": options}
    messages = str(datafolder.folder("broker"))
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport_options": {
            "data_folder_in": messages,
            "data_folder_out": messages,
            "control_folder": str(datafolder.folder("broker-control")),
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
    """A lost message costs a few seconds, until a worker's sweep sends another."""
    try:
        app.send_task(WAKE, queue=queue, retry=False)
    except (KombuError, OSError) as error:
        logging.getLogger(__name__).warning("The broker did not answer, so jobs wait for it: %s", error)

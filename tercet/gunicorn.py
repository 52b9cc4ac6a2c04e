"""Settings for a server: `gunicorn --config python:tercet.gunicorn`. Its own options override them."""

import os
from typing import Any

wsgi_app = "tercet.wsgi:application"
bind = "127.0.0.1:8000"
workers = int(os.environ.get("WEB_CONCURRENCY", 2))
# Threads, so that one slow upload or download keeps no voter waiting, and never looks like a hung worker.
worker_class = "gthread"
threads = 4
preload_app = True
control_socket_disable = True


def on_starting(server: Any) -> None:
    from django.db import OperationalError, connection

    from annotate.people.accounts import setup_link
    from tercet.base import datafolder, disk
    from tercet.errors import TercetError

    try:
        datafolder.prepare()
        datafolder.mark_in_use()
        datafolder.hold_address()
        link = setup_link()
    except (TercetError, OperationalError, OSError) as error:
        cause = disk.explain(error) if disk.caused(error) else error
        raise SystemExit(f"Tercet cannot start: {cause}") from None
    if link:
        print(f"Create the first lead (this link works once): {datafolder.site_address()}{link}", flush=True)
    connection.close()  # or every worker would inherit it

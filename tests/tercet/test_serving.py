"""`serve` and its machine: open files, and a second site on the same data folder."""

import socket
from contextlib import ExitStack

import httpx
import pytest

from tests.servers import answers, free_port, wait_for


@pytest.mark.parametrize(
    ("open_files", "has_poll", "least", "most"),
    [
        (None, False, 400, 510),  # Windows: select takes 512 sockets, two of them Waitress's
        (256, True, 50, 256 // 3),  # Waitress's manual allows for three files a connection
        (100_000, False, 300, 1024 // 3),  # select takes no file number past 1,023
        (100_000, True, 900, 900),
    ],
)
def test_the_connection_limit_is_one_that_the_platform_can_keep(open_files, has_poll, least, most):
    from tercet.webserver import connection_limit

    assert least <= connection_limit(open_files=open_files, has_poll=has_poll) <= most


def crowd(site, stack, count):
    for _ in range(count):
        stack.enter_context(socket.create_connection(("127.0.0.1", site.port), timeout=10))


@pytest.mark.heavy("ulimit")
def test_a_low_open_file_limit_is_raised_where_it_may_be(site):
    site.wrap_commands("sh", "-c", 'ulimit -S -n 256 && exec "$@"', "sh")  # as on macOS
    site.serve()
    with ExitStack() as stack:
        crowd(site, stack, 300)
        assert answers(f"{site.url}/login/")


@pytest.mark.heavy("ulimit")
def test_a_crowd_beyond_a_hard_limit_waits_and_breaks_nothing(site):
    site.wrap_commands("sh", "-c", 'ulimit -n 256 && exec "$@"', "sh")
    site.serve()
    with httpx.Client(base_url=site.url) as early, ExitStack() as stack:
        early.get("/healthz")
        crowd(site, stack, 300)
        wait_for(lambda: any(words in site.server.log.read_text() for words in ("limit", "Too many")))
        assert early.get("/login/").status_code == 200
    assert answers(f"{site.url}/login/")
    assert "Too many open files" not in site.server.log.read_text()


@pytest.mark.heavy("two servers")
def test_a_second_site_leaves_the_address_to_the_first_while_that_runs(site):
    site.run("create", "pairs", "--task", "nli4")
    site.serve()
    second_url = f"http://127.0.0.1:{free_port()}"
    second = site.start("serve", "--port", second_url.rpartition(":")[2])
    wait_for(lambda: answers(f"{second_url}/healthz"))
    assert site.run("invite", "pairs").startswith(f"{site.url}/join/")
    assert f"running at {second_url}/" in second.log.read_text()
    assert f"links to {site.url}." in second.log.read_text()
    site.server.terminate()
    wait_for(lambda: site.run("invite", "pairs").startswith(f"{second_url}/join/"))

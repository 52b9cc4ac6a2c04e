"""One way into Tercet, taken once, in this process. benchmarks/limits.py runs it as a script.

Pages go through Django's test client, and so through all the middleware. A job that one starts is run here too.
"""

import html
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tercet.settings"
django.setup()

from django.core.files.uploadedfile import SimpleUploadedFile  # noqa: E402
from django.test import Client  # noqa: E402

from annotate.models import ManualVersion, Member  # noqa: E402
from annotate.people.members import add_member, issue_token  # noqa: E402
from annotate.projects import find_project  # noqa: E402
from annotate.training.manual import mark_read  # noqa: E402
from tercet.jobs import running  # noqa: E402
from tercet.jobs.models import Job  # noqa: E402

_PROJECT = "/projects/pairs/"
_TELLING = re.compile(r"the limit|too large|at most\.|Added:? ")


def _member(role: str) -> Member:
    member = add_member(find_project("pairs"), name=f"A {role}", role=role)
    mark_read(member, version=1)
    return member


def _client(role: str) -> Client:
    client = Client(SERVER_NAME="localhost")
    client.force_login(_member(role).user)
    return client


def _file(path: Path) -> SimpleUploadedFile:
    return SimpleUploadedFile(path.name, path.read_bytes())


def _run_jobs() -> None:
    while step := running.claim(running.claimable()):
        running.run(step)


def _preview(path: Path) -> Any:
    client = _client("lead")
    page = client.post(f"{_PROJECT}import/", {"file": _file(path)}, follow=True)
    if not Job.objects.filter(state=Job.State.OPEN).exists():
        return page
    _run_jobs()
    return client.get(page.request["PATH_INFO"])


def _api(path: Path) -> Any:
    token = issue_token(_member("lead"))
    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Token {token}"})
    answer = client.post(f"/api/v1{_PROJECT}imports/", {"file": _file(path)})
    if answer.status_code != 202:
        return answer
    _run_jobs()
    return client.get(f"/api/v1{_PROJECT}jobs/{answer.json()['id']}/")


def _premises(path: Path) -> Any:
    form = {"upload": "", "file-file": _file(path), "file-source": "News"}
    return _client("writer").post(f"{_PROJECT}write/", form, follow=True)


def _training(path: Path) -> Any:
    form = {"upload": "", "file-file": _file(path), "file-kind": "practice"}
    return _client("lead").post(f"{_PROJECT}training/", form, follow=True)


def _picture(path: Path) -> Any:
    form = {"field_premise": "A dog.", "source": "Pictures", "picture": _file(path)}
    return _client("writer").post(f"{_PROJECT}write/", form, follow=True)


def _probing(path: Path) -> Any:
    form = {"title": "Set", "kind": "tasks", "uploads": _file(path), "seed": 0, "max_rows": 1000}
    client = _client("lead")
    address = client.post("/probing/", form | {"vocabulary": "unused", "parser": "unused"}).url
    _run_jobs()
    return client.get(address)


def _editor(path: Path) -> Any:
    form = {"text": path.read_text(), "form-TOTAL_FORMS": 0, "form-INITIAL_FORMS": 0}
    return _client("lead").post(f"{_PROJECT}manual/edit/", form, follow=True)


def _stored_manual(path: Path) -> Any:
    ManualVersion.objects.update(text=path.read_text())
    return _client("annotator").get(f"{_PROJECT}manual/")


def _people(path: Path) -> Any:
    project = find_project("pairs")
    Member.objects.bulk_create(
        Member(project=project, name=f"Member {n}", role="annotator") for n in range(300)
    )
    return _client("lead").get(f"{_PROJECT}people/")


_ROUTES: dict[str, Callable[[Path], Any]] = {
    "preview": _preview,
    "api": _api,
    "premises": _premises,
    "training": _training,
    "picture": _picture,
    "probing": _probing,
    "editor": _editor,
    "stored": _stored_manual,
    "people": _people,
}


def _outcome(response: Any) -> str:
    texts = re.split("[<>]", response.text[:100_000])
    said = next((text.strip() for text in texts if _TELLING.search(text)), "")
    return f"{response.status_code}, {len(response.content) / 1000:,.0f} kB {html.unescape(said)}"


if __name__ == "__main__":
    _way, _input = sys.argv[1:]
    _response = _ROUTES[_way](Path(_input))
    print(_outcome(_response))

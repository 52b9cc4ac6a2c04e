"""Every route that names an object, tried with one that is another project's or another member's.

A new route fails here until it is given an object.
"""

import io
import re

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from PIL import Image

from annotate.people.members import add_member
from annotate.projects import create_project
from evaluation.models import ProbeRun, ProbeSet, Run
from tercet.jobs.models import Job
from tests.routes import routes
from tests.support import Caller, import_rows, pairs, run_jobs

METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
# Whoever holds such a secret is meant to use it, and a chart's name is the same in every project.
NAME_NO_OBJECT = ("setup/", "reset/", "join/", "projects/<slug:slug>/charts/")
ROUTES = [
    route
    for route in routes()
    if "<" in route.replace("<slug:slug>", "") and not route.startswith(NAME_NO_OBJECT)
]
SHIFT = "".join(
    f"{split}\t{label}\tCANARY {split} {label}\t{split}{label}\n"
    for split in ("tr", "va", "te")
    for label in "OI"
)


def browser(project, name, role):
    client = Client()
    client.member = add_member(project, name=name, role=role)
    client.force_login(client.member.user)
    return client


def write_a_premise(writer):
    picture = io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "PNG")
    form = {
        "source": "News",
        "field_premise": "CANARY",
        "picture": SimpleUploadedFile("a.png", picture.getvalue()),
    }
    writer.post(f"/projects/{writer.member.project.slug}/write/", form)
    return writer.member.premises.get().pk


class Theirs:
    """Another project, whose lead has made one of everything."""

    def __init__(self, task):
        self.project = project = create_project(slug="theirs", task=task)
        project.leads_vote = True
        project.save()
        self.lead = lead = browser(project, "Otto", "lead")
        import_rows(project, pairs(1, premise="CANARY", votes=["n", "n"]))
        import_rows(project, pairs(1, premise="CANARY pending"))
        api = "/api/v1/projects/theirs"
        lead.post(f"{api}/releases/")
        lead.post(f"{api}/runs/", {"release": 1, "model": "commonest"})
        lead.post(f"{api}/invites/")
        tasks = {
            "title": "CANARY",
            "kind": "tasks",
            "seed": 0,
            "max_rows": 100,
            "vocabulary": "x",
            "parser": "x",
        }
        lead.post("/probing/", tasks | {"uploads": [SimpleUploadedFile("bigram_shift.tsv", SHIFT.encode())]})
        run_jobs()
        probe_set = ProbeSet.objects.get()
        lead.post(f"/probing/{probe_set.pk}/", {"model": "org/encoder"})
        preview = lead.post(
            "/projects/theirs/import/", {"file": SimpleUploadedFile("a.csv", b"premise\nCANARY")}
        )
        exercise = project.exercises.create(
            kind="practice", fields={"premise": "CANARY", "hypothesis": "."}, label=0
        )
        export = lead.post(f"{api}/exports/").json()["id"]
        # Each object, by the part of a route that comes before it.
        self.objects = {
            "assignments/": lead.post(f"{api}/next/").json()["assignments"][0]["id"],
            "export/": export,
            "exports/": export,
            "import/": preview.url.split("/")[-2],
            "imports/": project.imports.latest("pk").pk,
            "invites/": project.invites.get().pk,
            "items/": 1,
            "jobs/": Job.objects.filter(scope=project.scope).earliest("pk").pk,
            "pairs/": exercise.pk,
            "people/": add_member(project, name="CANARY Ann").pk,
            "probing/": probe_set.pk,
            "releases/": 1,
            "runs/": Run.objects.get().pk,
            "write/": write_a_premise(lead),
        }

    def address(self, route, *, slug):
        route = route.replace("<slug:slug>", slug).replace("<slug:task>", "bigram_shift")
        route = route.replace("<int:run>", str(ProbeRun.objects.get().pk))
        route = route.replace("<int:pk>/link/", f"{self.project.members.get(name='author').pk}/link/")
        return "/" + re.sub(r"(\w+/)<.*?>", lambda part: f"{part[1]}{self.objects[part[1]]}", route)


@pytest.fixture
def theirs(project):
    return Theirs(project.task)


def stored():
    """Every row, less the logins and the counts of tries, which any request may touch."""
    kept = [model for model in apps.get_models() if model.__name__ not in ("Session", "Strike")]
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in kept}


def statuses(client, address):
    """What each method gets, with whatever it did taken back."""
    found = set()
    for method in METHODS:
        with transaction.atomic():
            found.add(client.generic(method, address).status_code)
            transaction.set_rollback(True)
    return found - {405}


def test_a_lead_reaches_no_object_of_another_project(theirs, lead):
    before = stored()
    for route in ROUTES:
        address = theirs.address(route, slug="pairs")
        for method in METHODS:
            response = getattr(lead, method.lower())(address, follow=True)
            # An unknown upload is taken to have expired.
            expired = "import/<slug:token>" in route and "has been imported or has expired" in response.text
            assert response.status_code in (404, 405) or expired, f"{method} {route}"
            assert "CANARY" not in response.text
    assert stored() == before


def test_those_objects_are_there_for_their_owner(theirs):
    no_results_to_draw = "probing/<int:pk>/<slug:task>.svg"
    for route in set(ROUTES) - {no_results_to_draw}:
        assert 404 not in statuses(theirs.lead, theirs.address(route, slug="theirs")), route


def test_a_form_cannot_name_an_object_of_another_project(theirs, project, lead):
    import_rows(project, pairs(1, votes=["n", "n"]))
    api = "/api/v1/projects/pairs"
    lead.post(f"{api}/releases/")
    own_run = lead.post(f"{api}/runs/", {"release": 1, "model": "commonest"}).json()["id"]
    run_jobs()
    before = stored()
    author = project.members.get(name="author")
    link = lead.post(f"/projects/pairs/people/{author.pk}/link/", {"member": theirs.objects["people/"]})
    change = lead.post("/projects/pairs/mine/", {"id": theirs.objects["assignments/"], "label": "Other"})
    assert (link.status_code, change.status_code) == (404, 404)
    runs = {"run": [own_run, theirs.objects["runs/"]]}
    assert (
        "Tick exactly two runs"
        in lead.get("/projects/pairs/releases/1/models/compare/", runs, follow=True).text
    )
    assert (
        lead.get(f"/projects/pairs/items/?voter={theirs.project.members.get(name='author').pk}").context[
            "rows"
        ]
        == []
    )
    assert stored() == before


def test_a_member_reaches_no_premise_or_assignment_of_another_member(project):
    import_rows(project, pairs(1, premise="CANARY"))
    owner, other = (browser(project, name, "writer") for name in ("Wanda", "Walter"))
    for writer in (owner, other):
        writer.post("/projects/pairs/manual/", {"version": 1})
    premise = write_a_premise(owner)
    assignment = Caller(owner.member).take()["id"]
    own_things = [route for route in ROUTES if "/write/" in route or "/assignments/" in route]
    assert len(own_things) == 5
    for route in own_things:
        address = "/" + route.replace("<slug:slug>", "pairs").replace("<int:pk>", str(premise))
        address = address.replace("<str:id>", assignment)
        assert statuses(other, address) == {404}, route
        assert 404 not in statuses(owner, address), route
    assert other.post("/projects/pairs/mine/", {"id": assignment, "label": "Other"}).status_code == 404

"""Every route, as every kind of person. A new route fails here until it is given an expectation."""

import pytest
from django.test import Client

from annotate.people.accounts import create_user
from tests.routes import address, routes
from tests.support import import_rows, pairs

PEOPLE = ["anonymous", "outsider", "annotator", "writer", "reviewer", "lead", "admin"]
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
PROJECT = "projects/<slug:slug>/"
# Each route, under the least person who gets past its guard. ~ is a project's address, @ its API's, . the site's.
LEAST = {
    "anonymous": """healthz language/ login/ logout/ setup/<str:secret>/ reset/<str:secret>/ join/<str:secret>/
        api/v1/schema/ api/v1/docs/ ^api/""",
    "outsider": """. password/ api/v1/assignments/<str:id>/vote/ api/v1/assignments/<str:id>/skip/
        api/v1/assignments/<str:id>/flag/ api/v1/token/ api/v1/projects/""",
    "annotator": """~ ~label/ ~manual/ @next/ ~consent/ ~practice/ ~qualification/ ~mine/ ~mine/votes.csv
        ~leave/""",
    "writer": "~write/ ~write/<int:pk>/ ~write/<int:pk>/picture.jpg",
    "reviewer": """~items/ ~items/<int:number>/ ~items/<int:number>/review/ ~items/<int:number>/correct/ ~review/
        ~audit/ ~figures.json ~charts/<slug:name>.svg ~releases/ ~releases/<int:number>/ ~models/ ~runs/<int:pk>/
        ~releases/<int:number>/models/ ~releases/<int:number>/models/compare/
        @ @items/ @stats/ @releases/ @releases/<int:number>/ @runs/ @runs/<int:pk>/ @runs/<int:pk>/items/""",
    "lead": """new/ ~manual/edit/ ~import/ ~import/<slug:token>/ ~imports/<int:pk>/undo/ ~jobs/<int:pk>/ ~people/
        ~people/programs/ ~people/<int:pk>/ ~people/<int:pk>/link/ ~people/<int:pk>/aside/ ~invites/<int:pk>/revoke/
        ~settings/ ~gold.csv ~export/ ~export/<int:pk>/ ~prompts/ ~releases/<int:number>/models/new/
        ~releases/<int:number>/models/upload/ ~training/ ~training/pairs/<int:pk>/remove/ ~training/people/<int:pk>/
        ~activity/ probing/ probing/<int:pk>/ probing/<int:pk>/results.csv probing/<int:pk>/runs/<int:run>/
        probing/<int:pk>/<slug:task>.tsv probing/<int:pk>/<slug:task>.svg probing/<int:pk>/<slug:task>/volunteers/
        @imports/ @imports/<int:pk>/ @invites/ @invites/<int:pk>/ @jobs/<int:pk>/ @exports/ @exports/<int:pk>/
        @predictions/""",
    "admin": "overview/ activity/",
}
LEAST = {
    who: [route.strip(".").replace("@", "api/v1/~").replace("~", PROJECT) for route in text.split()]
    for who, text in LEAST.items()
}


def test_every_route_has_an_expectation():
    assert sorted(routes()) == sorted(route for listed in LEAST.values() for route in listed)


@pytest.mark.sqlite_only
def test_nobody_gets_further_than_their_role(project, log_in, outsider):
    import_rows(project, pairs(1))
    clients = {"anonymous": Client(), "outsider": outsider} | {
        role: log_in(role, role) for role in PEOPLE[2:-1]
    }
    clients["admin"] = Client()
    clients["admin"].force_login(create_user(name="Root", is_admin=True))
    for least, listed in LEAST.items():
        for route in set(listed) - {"logout/"}:
            for person, client in clients.items():
                for method in METHODS[: 1 if "leave" in route else None]:
                    response = client.generic(method, address(route))
                    outcome = response.url[:7] if response.status_code == 302 else response.status_code
                    # A route that does not take a method may say so before it asks who is calling.
                    assert outcome == 405 or as_expected(outcome, person, least, route, method), (
                        f"{method} {route} as {person}: {outcome}"
                    )


def as_expected(outcome, person, least, route, method):
    if method != "GET" and route.startswith("api/") and (least == "reviewer" or route == "api/v1/projects/"):
        least = "lead"  # whoever else may read these changes nothing
    if PEOPLE.index(person) >= PEOPLE.index(least) and (least, person) != ("writer", "reviewer"):
        return outcome not in {401, "/login/"} | (set() if route.endswith("next/") else {403})
    if person == "anonymous":
        return outcome in (401, "/login/")
    return outcome == (404 if person == "outsider" and "<slug:slug>" in route else 403)

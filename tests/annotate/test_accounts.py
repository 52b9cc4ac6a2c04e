import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from annotate.models import Invite, Member, User
from annotate.people.accounts import create_user, setup_link
from annotate.people.invites import create_invite, invite_path
from annotate.people.members import add_member
from annotate.projects import create_project

ZUZANA = {"name": "Žofia Nová", "password": "lúka plná oviec"}


def password_link(lead, member):
    page = lead.post(f"/projects/pairs/people/{member.pk}/", {"action": "reset"}, follow=True).text
    return next(iter(re.findall(r"/reset/\w+/", page)), None)


def test_the_setup_link_works_once_and_only_the_newest(db):
    stale = setup_link()
    link = setup_link()
    assert Client().post(stale, ZUZANA).status_code == 404
    assert Client().post(link, {**ZUZANA, "password": "password"}).status_code == 200
    assert Client().post(link, ZUZANA).url == "/"
    assert Client().post(link, {**ZUZANA, "name": "Second"}).status_code == 404
    assert list(User.objects.values_list("name", "is_admin")) == [("Žofia Nová", True)]
    assert setup_link() is None


def test_a_volunteer_joins_reads_the_manual_and_labels(project, client):
    response = client.post(invite_path(create_invite(project)), ZUZANA, follow=True)
    assert response.redirect_chain[-1][0] == "/projects/pairs/manual/"
    response = client.post("/projects/pairs/manual/", {"version": 1}, follow=True)
    assert response.redirect_chain == [("/projects/pairs/label/", 302)]
    assert project.members.get().role == "annotator"


def test_names_ignore_case_and_spacing(project):
    link = invite_path(create_invite(project))
    Client().post(link, ZUZANA)
    assert "That name is taken" in Client().post(link, {**ZUZANA, "name": "žofia  NOVÁ"}).text
    assert Client().post("/login/", {"username": "žofia nová", "password": ZUZANA["password"]}).url == "/"


@pytest.mark.parametrize("how", ["expired", "revoked"])
def test_a_dead_invite_admits_nobody(project, lead, how):
    invite = create_invite(project)
    if how == "expired":
        Invite.objects.update(expires=timezone.now() - timedelta(seconds=1))
    else:
        lead.post(f"/projects/pairs/invites/{invite.pk}/revoke/")
    assert Client().post(invite_path(invite), ZUZANA).status_code == 404
    assert User.objects.count() == 1


def test_an_invite_changes_no_role_and_reactivates_nobody(project, lead, log_in):
    ann = log_in("Ann")
    lead.post(f"/projects/pairs/people/{ann.member.pk}/", {"action": "deactivate"})
    ann.post(invite_path(create_invite(project, role="lead")))
    assert Member.objects.filter(pk=ann.member.pk, role="annotator", active=False).exists()
    assert ann.get("/projects/pairs/manual/").status_code == 404


def test_a_lead_cannot_deactivate_themselves(lead):
    lead.post(f"/projects/pairs/people/{lead.member.pk}/", {"action": "deactivate"})
    assert Member.objects.get().active


def test_a_password_link_works_once_and_ends_old_logins(lead, log_in):
    ann = log_in("Ann")
    link = password_link(lead, ann.member)
    assert Client().post(link, {"password": ZUZANA["password"]}).url == "/"
    assert Client().post(link, {"password": "another good one"}).status_code == 404
    assert User.objects.get(name="Ann").check_password(ZUZANA["password"])
    assert ann.get("/").url.startswith("/login/")


def test_a_lead_cannot_take_over_an_account_that_reaches_further(project, lead, log_in):
    ann = log_in("Ann").member
    earlier = password_link(lead, ann)
    add_member(create_project(slug="other", task=project.task), name="Ann", role="lead")
    create_user(name="Root", is_admin=True)
    assert password_link(lead, ann) is None
    assert password_link(lead, add_member(project, name="Root")) is None
    assert Client().get(earlier).status_code == 404


def test_changing_a_password_needs_the_old_one(db, client):
    client.force_login(create_user(**ZUZANA))
    assert (
        "not your password"
        in client.post("/password/", {"current": "x", "password": "another good one"}).text
    )
    client.post("/password/", {"current": ZUZANA["password"], "password": "another good one"})
    assert User.objects.get().check_password("another good one")

"""Rate limits, size limits, the proxy, headers and the activity log."""

import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from annotate.models import Strike, User
from annotate.people.accounts import create_user, reset_link
from annotate.people.invites import create_invite, invite_path
from tercet.base.http import address_of
from tests.support import ROOT, import_rows, pairs

PASSWORD = "lúka plná oviec"
SCHOOL, ELSEWHERE = "192.0.2.1", "192.0.2.2"  # only ever written into test requests


def log_in(name, password, address=SCHOOL):
    return Client(REMOTE_ADDR=address).post("/login/", {"username": name, "password": password}).status_code


def test_guessing_one_password_is_stopped_for_a_while_and_shuts_nobody_else_out(db):
    for name in ("Jana", "Peter"):
        create_user(name=name, password=PASSWORD)
    assert [log_in("jANA" if n % 2 else "Jana", f"guess {n}") for n in range(11)] == [200] * 10 + [429]
    assert log_in("Jana", PASSWORD) == 429
    assert log_in("Peter", PASSWORD) == log_in("Jana", PASSWORD, ELSEWHERE) == 302
    assert not re.search(
        f"(?i)jana|{re.escape(SCHOOL)}", str(list(Strike.objects.values_list("key", "detail")))
    )
    Strike.objects.update(time=timezone.now() - timedelta(minutes=15, seconds=1))
    assert log_in("Jana", PASSWORD) == 302


def test_a_password_link_lifts_the_limit(db):
    jana = create_user(name="Jana", password="forgotten")
    assert [log_in("Jana", "guess") for _ in range(11)][-1] == 429
    Client(REMOTE_ADDR=SCHOOL).post(reset_link(jana), {"password": PASSWORD})
    assert log_in("Jana", PASSWORD) == 302


def test_guessing_from_many_addresses_is_stopped(db):
    create_user(name="Jana", password=PASSWORD)
    assert [log_in("Jana", "guess", f"192.0.2.{n}") for n in range(101)] == [200] * 100 + [429]


def test_a_classroom_behind_one_address_gets_in(project):
    """Each of forty opens yesterday's link, signs up, and mistypes their password three times."""
    link = invite_path(create_invite(project))
    for number in range(40):
        pupil = Client(REMOTE_ADDR=SCHOOL)
        name = f"Pupil {number}"
        assert pupil.get("/join/yesterday/").status_code == 404
        assert pupil.post(link, {"name": name, "password": PASSWORD}).status_code == 302
        assert [log_in(name, typed) for typed in ("a", "b", "c", PASSWORD)] == [200, 200, 200, 302]


def test_sign_ups_from_one_address_are_limited(project):
    link = invite_path(create_invite(project))
    answers = [
        Client().post(link, {"name": f"Bot {n}", "password": PASSWORD}).status_code for n in range(201)
    ]
    assert answers == [302] * 200 + [429]
    assert User.objects.count() == 200


@pytest.mark.parametrize("kind", ["join", "reset", "setup"])
def test_guessing_links_is_stopped(project, kind):
    guesser = Client(REMOTE_ADDR=SCHOOL)
    link = invite_path(create_invite(project))
    assert [guesser.get(f"/{kind}/guess{n}/").status_code for n in range(31)] == [404] * 30 + [429]
    assert (
        guesser.get(link).status_code == 429
    )  # or the answer would still tell a right guess from a wrong one
    assert Client(REMOTE_ADDR=ELSEWHERE).get(link).status_code == 200


def test_an_ipv6_subscriber_is_one_address(rf):
    addresses = ["2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1", "::ffff:192.0.2.1"]
    assert [address_of(rf.get("/", REMOTE_ADDR=address)) for address in addresses] == [
        "2001:db8::/64",
        "2001:db8::/64",
        "2001:db8:0:1::/64",
        SCHOOL,
    ]


@pytest.mark.parametrize(("behind_proxy", "eleventh"), [(True, 200), (False, 429)])
def test_a_forwarded_address_counts_only_behind_a_proxy(db, settings, behind_proxy, eleventh):
    settings.BEHIND_PROXY = behind_proxy
    settings.PUBLIC_URL = "https://localhost"

    def guess(forwarded):
        return (
            Client().post("/login/", {"username": "Jana"}, headers={"X-Forwarded-For": forwarded}).status_code
        )

    assert [guess(f"198.51.100.{n}, {SCHOOL}") for n in range(11)] == [200] * 10 + [429]
    assert guess(ELSEWHERE) == eleventh


def test_only_a_lead_may_send_much(project, lead, caller):
    def send(client, path, megabytes):
        return client.post(path, {"other": SimpleUploadedFile("large", bytes(megabytes * 10**6))}).status_code

    imports = "/api/v1/projects/pairs/imports/"
    assert send(Client(), "/login/", 3) == send(caller("Jana").client, imports, 3) == 413
    assert (
        send(caller("Robot", "lead").client, imports, 30) == 400
    )  # read, and found to hold no file to import
    assert send(lead, "/projects/pairs/import/", 30) == 200
    assert lead.post("/projects/pairs/import/", CONTENT_LENGTH=str(2 * 10**9)).status_code == 413


def test_pages_allow_nothing_inline_and_nothing_from_elsewhere(lead):
    for path in ("/login/", "/projects/pairs/", "/api/v1/docs/", "/nowhere/"):
        policy = lead.get(path)["Content-Security-Policy"]
        assert policy.startswith("default-src 'self';")
        assert not re.search(r"unsafe|http|\*", policy)


def test_no_template_script_or_style_names_another_host():
    files = [*(ROOT / "templates").rglob("*.html"), *(ROOT / "tercet" / "static").rglob("*.*")]
    assert len(files) > 50
    named = {
        url for file in files for url in re.findall(r"(?:https?:)?//[a-z0-9]+\.[\w./]+", file.read_text())
    }
    assert named <= {"http://www.w3.org/2000/svg"}


def test_the_log_says_who_did_what(project, lead, log_in):
    import_rows(project, pairs(1, annotator1="e", annotator2="c"))
    jana = log_in("Jana")
    reviewer = log_in("Rita", "reviewer")
    lead.post(f"/projects/pairs/people/{jana.member.pk}/", {"action": "deactivate"})
    reviewer.post("/projects/pairs/items/1/review/", {"action": "exclude", "reason": "<b>Garbled</b>"})
    lead.get("/projects/pairs/gold.csv")
    rows = re.findall(r"<tr>(.*?)</tr>", lead.get("/projects/pairs/activity/").text, re.S)[1:]
    texts = [" ".join(re.sub("<.*?>", " ", row).split()) for row in rows]
    expected = [
        "Lea .* Exporting pairs-gold.csv",
        "Rita .*[Ee]xclude",
        "Lea .* Deactivated.*Jana",
        "Created the project",
    ]
    for text, pattern in zip(texts, expected, strict=True):
        assert re.search(pattern, text)

import json

import pytest

from tests.browser.pages import EVERYTHING_FITS, PASSWORD, PHONE, hypothesis, start_labelling
from tests.servers import wait_for
from tests.support import FIXTURES, csv_rows, pairs, write_jsonl

pytestmark = pytest.mark.heavy("Chromium")


@pytest.fixture
def volunteer(site, new_page):
    """Labels a project that wants one vote an item, so that its labels are this person's votes."""

    def volunteer(rows, *screen, before=lambda: None):
        site.run("create", "pairs", "--task", "nli4", "--votes", "1")
        site.run("import", "pairs", write_jsonl(site.folder / "pairs.jsonl", rows))
        site.serve()
        before()
        return start_labelling(new_page(*screen), site.run("invite", "pairs"), "Jana")

    return volunteer


def labels(site):
    site.run("export", "pairs", "-o", "gold.csv", "--exact")
    return {row["Hypothesis"]: row["Label"] for row in csv_rows(site.folder / "gold.csv")}


def saved(page):
    page.locator("[data-saving=saved]").wait_for()


def test_undo_skip_and_the_manual_are_one_key_each(site, volunteer):
    page = volunteer(pairs(3, author=None))
    first = hypothesis(page)
    page.keyboard.press("1")
    second = hypothesis(page)
    page.keyboard.press("u")
    assert hypothesis(page) == first
    assert "Entailment" in page.get_by_role("button", pressed=True).inner_text()
    page.keyboard.press("3")
    assert hypothesis(page) == second
    page.keyboard.press("s")
    third = hypothesis(page)
    page.keyboard.press("m")
    page.get_by_role("dialog").get_by_text("How to decide").wait_for()
    page.keyboard.press("1")  # reading the manual casts no vote
    page.keyboard.press("Escape")
    page.keyboard.press("4")
    page.get_by_text("Only pairs that you skipped are left").wait_for()
    assert hypothesis(page) == second
    page.keyboard.press("2")
    page.get_by_role("heading", name="All done").wait_for()
    assert labels(site) == {first: "Contradiction", second: "Neutral", third: "Other"}


def test_votes_cast_offline_arrive_once_after_a_reload_and_a_restart(site, volunteer):
    page = volunteer(pairs(6, author=None))
    site.server.kill()
    cast = {}
    for key, label in [("1", "Entailment"), ("2", "Neutral"), ("3", "Contradiction")]:
        cast[hypothesis(page)] = label  # the next pair was already here
        page.keyboard.press(key)
    page.get_by_text("Unsent votes: 3").wait_for()
    address = page.url
    page.goto("about:blank")
    site.serve()
    page.goto(address)
    saved(page)
    assert hypothesis(page) not in cast
    assert labels(site) == cast
    assert page.evaluate("localStorage.length") == 0


def test_an_expired_login_loses_no_vote(site, volunteer):
    page = volunteer(pairs(2, author=None))
    first = hypothesis(page)
    page.context.clear_cookies()
    page.keyboard.press("4")
    page.get_by_role("link", name="Log in").click()
    page.get_by_label("Name").fill("jana")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    saved(page)
    assert labels(site) == {first: "Other"}


def test_a_held_key_or_a_double_tap_is_one_vote_and_slovak_digits_work(site, volunteer):
    page = volunteer(pairs(8, author=None))
    for _ in range(3):
        page.keyboard.down("1")
    page.keyboard.up("1")
    page.get_by_role("button", name="Other").dblclick()
    page.dispatch_event("body", "keydown", {"key": "ľ", "code": "Digit2"})
    saved(page)
    assert sorted(labels(site).values()) == ["Entailment", "Neutral", "Other"]


def test_reserved_by_others_is_its_own_screen_and_ends_by_itself(site, volunteer):
    other = {}

    def someone_else_reserves_it():
        other["client"] = site.client(site.run("token", "pairs", "Peter"))
        (other["held"],) = other["client"].post("/projects/pairs/next/").json()["assignments"]

    page = volunteer(pairs(1, author=None), before=someone_else_reserves_it)
    assert page.get_by_role("heading", name="The rest is reserved by others").is_visible()
    assert not page.get_by_role("heading", name="All done").is_visible()
    other["client"].post(f"/assignments/{other['held']['id']}/skip/")
    assert hypothesis(page) == "Hypothesis 0."


def test_markup_and_spacing_show_as_they_are(volunteer):
    rows = [
        {"premise": r["Premise"], "hypothesis": r["Hypothesis"]}
        for r in csv_rows(FIXTURES / "literal-text.csv")
    ]
    page = volunteer(rows)
    shown = []
    for _ in rows:
        hypothesis(page)
        shown.append(page.locator("[data-field=hypothesis]").inner_text())
        page.keyboard.press("4")
    assert sorted(shown) == sorted(row["hypothesis"] for row in rows)


def test_a_long_pair_fits_a_phone_and_a_cold_load_is_under_40_kb(volunteer):
    sentence = "Mesto oznámilo, že most cez Váh bude od pondelka pre opravu uzavretý. "
    page = volunteer(pairs(5, author=None, premise=sentence * 2 + "{}", hypothesis=sentence), PHONE)
    assert page.evaluate(EVERYTHING_FITS)
    sizes = []
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.clearBrowserCache")
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.reload(wait_until="networkidle")
    wait_for(lambda: hypothesis(page))
    assert len(sizes) >= 6
    assert sum(sizes) <= 40_000


def test_a_pair_too_long_for_the_screen_says_so(volunteer):
    page = volunteer(pairs(1, author=None, premise="Mesto oznámilo, že most bude uzavretý. " * 25), PHONE)
    more = page.get_by_role("button", name="There is more to read")
    more.wait_for()
    page.locator("[data-field=hypothesis]").scroll_into_view_if_needed()
    more.wait_for(state="hidden")


def test_of_two_tabs_the_later_answer_wins(site, volunteer):
    first = volunteer(pairs(1, author=None))
    second = first.context.new_page()
    second.goto(first.url)
    for page, key in [(first, "1"), (second, "3")]:
        hypothesis(second)
        page.keyboard.press(key)
        page.get_by_role("heading", name="All done").wait_for()
    assert labels(site) == {"Hypothesis 0.": "Contradiction"}


def test_a_changed_manual_interrupts_labelling(site, volunteer):
    page = volunteer(pairs(3, author=None))
    site.evaluate("result = ManualVersion.objects.create(project=Project.objects.get(), number=2).number")
    page.keyboard.press("1")
    page.get_by_text("The manual has changed").wait_for()
    assert list(labels(site).values()) == ["Entailment"]


MAKE_AN_EXAMPLE = """
from adjudicate.items.review import make_example
item = next(item for item in Item.objects.all() if item.fields["hypothesis"] == {hypothesis!r})
result = make_example(item, label=0, reason="Look.", by=Member.objects.get(role="lead"))
"""


@pytest.mark.parametrize(("pair_count", "screen"), [(3, "pair"), (1, "done")])
def test_a_refused_vote_is_still_reported_after_the_changed_manual(site, volunteer, pair_count, screen):
    page = volunteer(pairs(pair_count, author=None))
    site.run("token", "pairs", "Lea", "--role", "lead")
    made_example = hypothesis(page)
    page.keyboard.press("1")
    saved(page)
    page.route("**/vote/", lambda route: route.abort())
    page.keyboard.press("u")
    page.keyboard.press("3")
    page.get_by_text("Unsent votes: 1").wait_for()
    site.evaluate(MAKE_AN_EXAMPLE.format(hypothesis=made_example))
    page.unroute("**/vote/")
    page.get_by_text("The manual has changed").wait_for()
    assert list(site.stored_votes().values()) == [0]

    page.get_by_role("button", name="Start labelling").click()
    refusal = page.get_by_role("alert").filter(has_text="takes no new or changed votes")
    page.locator(f"[data-screen={screen}]").wait_for()
    assert refusal.is_visible()

    page.reload()  # it is said once
    page.locator(f"[data-screen={screen}]").wait_for()
    assert refusal.is_hidden()


def test_every_target_is_marked_where_its_offsets_say(site, new_page):
    rows = [json.loads(line) for line in (FIXTURES / "wic-offsets.jsonl").read_bytes().splitlines()]
    site.run("create", "wic", "--task", "wic")
    site.run("import", "wic", FIXTURES / "wic-offsets.jsonl", "--label-is", "author")
    site.serve()
    page = start_labelling(new_page(), site.run("invite", "wic"), "Jana")
    for _ in rows:
        page.locator("[data-field=sentence1] mark").wait_for()
        row = next(row for row in rows if row["lemma"] == page.locator("[data-field=lemma]").text_content())
        for n in "12":
            text = row[f"sentence{n}"]
            start = row[f"start{n}"]
            end = row[f"end{n}"]
            parts = page.locator(f"[data-field=sentence{n}]").evaluate(
                "p => [...p.childNodes].map(n => n.textContent)"
            )
            assert parts == [text[:start], text[start:end], text[end:]]
        page.keyboard.press("1")

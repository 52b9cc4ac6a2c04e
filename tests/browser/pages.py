"""What people do in a browser, for several tests."""

from tests.support import FIXTURES, csv_rows

WIDE = {"viewport": {"width": 1200, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
PASSWORD = "lúka plná oviec"


def sign_up(page, link, name):
    page.goto(link)
    page.locator("#id_name").fill(name)
    page.locator("#id_password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: url != link)
    return page


def start_labelling(page, link, name):
    sign_up(page, link, name).get_by_role("button", name="Start labelling").click()
    page.locator("[data-screen]:not([data-screen=loading]):visible").wait_for()
    return page


def hypothesis(page):
    line = page.locator("[data-field=hypothesis]")
    line.wait_for()
    return line.text_content()


KEYS = {"Entailment": "1", "Neutral": "2", "Contradiction": "3", "Other": "4"}
EVERYTHING_FITS = """() => [document.documentElement, document.querySelector(".stage")]
    .every((box) => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth)
  && [...document.querySelectorAll(".sentence, [data-label], .tools button")]
    .every((element) => element.getBoundingClientRect().bottom <= 700)"""


def do_the_main_job(site, new_page):
    (setup,) = site.serve()
    lead = sign_up(new_page(), setup, "Lea")
    lead.get_by_role("link", name="New project").click()
    lead.get_by_label("Title", exact=True).fill("Slovenské páry")
    lead.get_by_label("Language of the texts").fill("sk")
    lead.get_by_role("button", name="Create the project").click()
    lead.get_by_role("link", name="Import your pairs").click()
    lead.get_by_label("File").set_input_files(FIXTURES / "to-label.csv")
    lead.get_by_role("button", name="Preview").click()
    lead.get_by_role("button", name="Import 12 items").click()
    lead.get_by_text("2 more people are needed").wait_for()
    lead.get_by_role("link", name="Invite someone").click()
    lead.get_by_role("button", name="Make a link").click()
    invite = lead.get_by_label("Invite link").input_value()

    votes = {row["Hypothesis"]: row for row in csv_rows(FIXTURES / "votes.csv")}
    desk = start_labelling(new_page(), invite, "Jana")
    phone = start_labelling(new_page(PHONE), invite, "Peter")
    for _ in votes:
        desk.keyboard.press(KEYS[votes[hypothesis(desk)]["Annotator 1"]])
        label = votes[hypothesis(phone)]["Annotator 2"]
        assert phone.evaluate(EVERYTHING_FITS)
        phone.get_by_role("button", name=label).tap()
        phone.wait_for_timeout(400)  # any sooner, and the same label again would be a double tap
    for page in (desk, phone):
        page.get_by_role("heading", name="All done").wait_for()

    lead.get_by_role("link", name="Dashboard").click()
    with lead.expect_download() as download:
        lead.get_by_role("link", name="Download the gold CSV").click()
    assert csv_rows(download.value.path()) == csv_rows(FIXTURES / "gold.csv")

"""From a new site to the gold CSV, in the browser."""

from tests.browser.pages import EVERYTHING_FITS, PHONE, hypothesis, sign_up, start_labelling
from tests.support import FIXTURES, csv_rows

KEYS = {"Entailment": "1", "Neutral": "2", "Contradiction": "3", "Other": "4"}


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

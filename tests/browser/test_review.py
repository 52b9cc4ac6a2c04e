import pytest

from tests.browser.pages import hypothesis, sign_up, start_labelling
from tests.support import FIXTURES, csv_rows

pytestmark = pytest.mark.heavy("Chromium")


def test_an_undecided_item_goes_through_review_by_keyboard(site, new_page):
    site.run("create", "pairs", "--task", "nli4")
    site.run("import", "pairs", FIXTURES / "votes.csv")
    site.serve()
    reviewer = sign_up(new_page(), site.run("invite", "pairs", "--role", "reviewer"), "Rita")
    reviewer.get_by_role("link", name="Review", exact=True).click()
    reviewer.get_by_role("link", name="Undecided 1").click()

    def press(key, *, then):
        reviewer.wait_for_load_state()
        reviewer.keyboard.press(key)
        reviewer.get_by_text(then).wait_for()

    press("v", then="Invite more people first")
    invite = site.run("invite", "pairs")
    volunteers = [start_labelling(new_page(), invite, name) for name in ("Jana", "Peter")]
    press("v", then="Nothing is waiting here")
    for page, key in zip(volunteers, "23", strict=True):
        page.reload()
        assert hypothesis(page) == "Vodiči pôjdu v pondelok do práce dlhšie."
        page.keyboard.press("f")
        page.keyboard.type(f"It is 1 of 2 readings, says {key}\n")
        page.get_by_text("Flagged, thank you").wait_for()
        page.keyboard.press(key)
        page.get_by_role("heading", name="All done").wait_for()

    reviewer.reload()
    assert reviewer.get_by_text("5 of 5 votes are in").is_visible()
    assert not reviewer.get_by_text("Jana").count()
    press("n", then="Hide names")
    reviewer.wait_for_load_state()
    reviewer.keyboard.press("2")
    reviewer.keyboard.type("A closed bridge need not delay anyone.")
    press("Enter", then="Item 10: ruled.")
    for options, label in [([], "Undecided"), (["--rulings"], "Neutral")]:
        site.run("export", "pairs", "-o", "gold.csv", *options)
        assert list(csv_rows(site.folder / "gold.csv")[9].values())[3:] == [label, "No"]

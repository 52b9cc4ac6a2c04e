import shutil

import pytest

WIDE = {"viewport": {"width": 1200, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
PASSWORD = "lúka plná oviec"


# Playwright's event loop must end with the test, or Django refuses the next test's queries.
@pytest.fixture
def new_page():
    """A page in a browser profile of its own. A script error or a blocked resource fails the test."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on PATH")
    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)

        def new_page(screen=WIDE, **more):
            page = browser.new_context(**screen, **more).new_page()
            page.set_default_timeout(20_000)
            page.on("pageerror", lambda error: errors.append(error))
            page.on(
                "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
            )
            return page

        yield new_page
        browser.close()
    assert not errors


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

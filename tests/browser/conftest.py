import shutil

import pytest

from tests.browser.pages import WIDE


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

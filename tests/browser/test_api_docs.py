import pytest

from tests.browser.pages import sign_up

pytestmark = pytest.mark.heavy("Chromium")


def test_the_api_can_be_tried_in_the_browser_with_no_other_host(site, new_page):
    (setup,) = site.serve()
    page = sign_up(new_page(), setup, "Lea")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site.url}/api/v1/docs/")
    page.get_by_text("Create a project").click()
    page.get_by_role("button", name="Try it out").click()
    page.locator("textarea").fill('{"slug": "pairs", "task": "nli4"}')
    with page.expect_response("**/api/v1/projects/") as answer:
        page.get_by_role("button", name="Execute").click()
    assert answer.value.status == 201
    assert all(url.startswith((site.url, "data:")) for url in asked)

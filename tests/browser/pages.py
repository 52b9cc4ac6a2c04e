"""What people do in a browser, for several tests. A benchmark uses it too, so it imports no Django."""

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


EVERYTHING_FITS = """() => [document.documentElement, document.querySelector(".stage")]
    .every((box) => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth)
  && [...document.querySelectorAll(".sentence, [data-label], .tools button")]
    .every((element) => element.getBoundingClientRect().bottom <= 700)"""

"""Writers and volunteers, by keyboard alone, with axe-core looking at every page."""

import io

import pytest
from PIL import Image

from tests.browser.pages import PASSWORD, PHONE, WIDE, hypothesis, sign_up, start_labelling
from tests.support import FIXTURES, csv_rows

pytestmark = pytest.mark.heavy("Chromium")
HYPOTHESES = {
    "Zviera spí.": "Entailment",
    "Pes je starý.": "Neutral",
    "Pes beží.": "Contradiction",
    "Vlak mešká.": "Other",
}
TRAINING = """
from annotate.training import admission, exercises
project = Project.objects.get()
for kind, text in [("practice", "Je teplo."), ("qualification", "Je ráno."), ("qualification", "Je večer.")]:
    fields = {"premise": "Prší.", "hypothesis": text}
    exercises.add_exercise(project, kind=kind, fields=fields, label=1, reason="Nevieme.")
result = admission.set_training(project, pass_mark=100, tries=1, control_rate=0, consent="Hlasy zverejníme.")
"""


class Keyboard:
    """A person with no mouse. Each new kind of page is checked, light and dark."""

    checked = set()

    def __init__(self, page):
        self.page = page

    def reach(self, target):
        target.wait_for()
        self.page.wait_for_load_state()
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return self
            self.page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    def press(self, name, role="button"):
        self.reach(self.page.get_by_role(role, name=name, exact=True).first)
        self.key("Enter")

    def key(self, key):
        with self.page.expect_navigation():
            self.page.keyboard.press(key)

    def type(self, selector, text):
        self.reach(self.page.locator(selector)).page.keyboard.type(text)

    def check(self, name):
        from axe_playwright_python.sync_playwright import Axe

        if name not in self.checked:
            self.checked.add(name)
            for scheme in ("light", "dark"):
                self.page.emulate_media(color_scheme=scheme)
                results = Axe().run(self.page)
                assert not results.violations_count, f"{name}, {scheme}: {results.generate_report()}"

    def join(self, link, name):
        self.page.goto(link)
        self.check("join")
        self.type("#id_name", name)
        self.type("#id_password", PASSWORD)
        self.key("Enter")
        self.check("consent")
        self.press("Súhlasím")
        self.check("manual")
        return self

    def qualify(self, key):
        self.press("Najprv si precvičiť")
        self.check("practice")
        self.key("1")
        assert self.page.get_by_text("Nevieme.").is_visible()
        self.check("feedback")
        self.press("Pokračovať")
        self.check("qualification")
        self.press("Začať test")
        self.check("question")
        self.key(key), self.key(key)
        self.check(f"result {key}")
        return self


def test_from_writing_through_qualifying_to_the_gold_csv_in_slovak(site, new_page):
    site.run("create", "pairs", "--task", "nli4", "--language", "sk")
    site.evaluate(TRAINING)
    site.serve()

    def person(name, screen=WIDE, role="annotator"):
        return Keyboard(new_page(screen, locale="sk-SK")).join(
            site.run("invite", "pairs", "--role", role), name
        )

    writer = person("Wanda", role="writer")
    picture = io.BytesIO()
    writer.press("Začať písať")
    writer.type("#id_field_premise", "Pes spí.")
    writer.type("#id_source", "Obrázky")
    Image.new("RGB", (60, 40)).save(picture, "PNG")
    writer.page.locator("#id_picture").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    )
    writer.press("Pridať a písať")
    for place, text in enumerate(HYPOTHESES):
        writer.type(f"#id_label_{place}", text)
    writer.page.get_by_text("Koncept je uložený").wait_for()
    writer.page.reload()
    writer.check("writing")
    writer.press("Odoslať na hodnotenie")
    writer.check("desk")

    failing = person("Fero").qualify("3").page
    failing.goto(f"{site.url}/projects/pairs/label/")
    assert failing.get_by_text("všetky pokusy").is_visible()
    assert site.query("SELECT count(*) FROM annotate_assignment") == [(0,)]

    for name, screen in (("Jana", WIDE), ("Peter", PHONE)):
        volunteer = person(name, screen).qualify("2")
        volunteer.press("Začať hodnotiť", "link")
        page = volunteer.page
        page.get_by_role("button", name="Vyplývanie").wait_for()
        for key, dialog in (("m", "#manual-text h2 >> nth=0"), ("f", "#comment")):
            page.keyboard.press(key)
            page.locator(dialog).wait_for()
            volunteer.check(f"dialog {key}")
            page.keyboard.press("Escape")
        for number in range(4):
            volunteer.check(f"labelling {name} {min(number, 1)}")
            page.keyboard.press(str(list(HYPOTHESES).index(hypothesis(page)) + 1))
        page.get_by_role("heading", name="Hotovo").wait_for()
        volunteer.check("done")
    for path in ("projects/pairs/mine/", "projects/pairs/leave/", "", "password/", "login/", "absent/"):
        page.goto(f"{site.url}/{path}")
        volunteer.check(path)

    site.run("export", "pairs", "-o", "gold.csv")
    assert [list(row.values()) for row in csv_rows(site.folder / "gold.csv")] == [
        ["Obrázky", "Pes spí.", text, label, "Yes"] for text, label in HYPOTHESES.items()
    ]


def test_a_writer_marks_the_target_by_selecting_it(site, new_page):
    site.run("create", "wic", "--task", "wic")
    site.serve()
    page = sign_up(new_page(), site.run("invite", "wic", "--role", "writer"), "Wanda")
    page.get_by_role("button", name="Start writing").click()
    sentence = page.locator("#id_field_sentence1")
    sentence.fill("😀 [[La]] pesca e una pesca ")
    for _ in "pesca ":
        page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert sentence.input_value() == "😀 La pesca e una [[pesca]] "


def test_a_double_tap_answers_one_question(site, new_page):
    site.run("create", "pairs", "--task", "nli4")
    site.evaluate(TRAINING)
    site.serve()
    page = sign_up(new_page(PHONE), site.run("invite", "pairs"), "Jana")
    for button in ("I agree", "Go to the test", "Start the test"):
        page.get_by_role("button", name=button).click()
    # A tap that lands a quarter of a second after the one that opened this page.
    tap = """(at) => {
        const event = new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1});
        Object.defineProperty(event, "timeStamp", {value: at});
        return document.querySelector("[data-label]").dispatchEvent(event);
    }"""
    page.wait_for_load_state()
    assert [page.evaluate(tap, milliseconds) for milliseconds in (250, 2000)] == [False, True]


def test_unsent_votes_are_mentioned_before_leaving(site, new_page):
    site.run("create", "pairs", "--task", "nli4")
    site.run("import", "pairs", FIXTURES / "to-label.csv")
    site.serve()
    page = start_labelling(new_page(), site.run("invite", "pairs"), "Jana")
    page.route("**/vote/", lambda route: route.abort())
    page.keyboard.press("1")
    page.get_by_text("No connection").wait_for()
    page.goto(f"{site.url}/projects/pairs/leave/")
    page.unroute("**/vote/")
    page.get_by_role("link", name="Open the labelling page to send them").click()
    page.get_by_text("Saved").wait_for()
    assert page.locator("#count").inner_text() == "1 / 12"
    page.goto(f"{site.url}/projects/pairs/leave/")
    assert page.get_by_text("still on this device").is_hidden()

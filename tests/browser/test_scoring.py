import pytest

from tests.browser.pages import sign_up
from tests.evaluation.models.tiny import save_tiny_causal
from tests.support import FIXTURES

pytestmark = pytest.mark.heavy("Chromium", "models")


def test_a_run_started_in_the_browser_arrives_on_the_leaderboard(site, new_page):
    site.environment["TERCET_MODELS_DIR"] = str(site.folder / "models")
    save_tiny_causal(site.folder / "models" / "tiny")
    site.run("create", "pairs", "--task", "nli4", "--language", "sk")
    site.run("import", "pairs", FIXTURES / "votes.csv")
    (setup,) = site.serve()
    page = sign_up(new_page(), setup, "Lea")
    page.get_by_role("link", name="pairs").click()
    page.get_by_role("link", name="Releases").click()
    page.get_by_role("button", name="Make a release").click()
    page.get_by_role("link", name="Model scores").click()
    page.get_by_role("link", name="Score a model").click()
    page.get_by_label("Model", exact=True).fill("tiny")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("progressbar").wait_for()
    row = page.get_by_role("row").filter(has_text="nli-sk, 0-shot")
    row.wait_for(timeout=180_000)
    assert row.get_by_role("cell").last.inner_text() == "11"
    row.get_by_role("link", name="tiny").click()
    page.get_by_text("How it was run").click()
    assert page.get_by_text("float32").is_visible()

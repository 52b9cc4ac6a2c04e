"""How soon the next pair shows on a slow network, and what the page weighs. Needs Chromium on PATH.

python -m benchmarks.labelling
"""

import shutil
import statistics
import tempfile

from playwright.sync_api import Page, sync_playwright

from benchmarks.generated import write_pairs
from tests.browser.pages import PHONE, start_labelling
from tests.servers import Site

_DELAY_MS = 300
_PRESSES = 30
_PAUSE_MS = 1000
# From the key press to the frame in which the pair has changed.
_WATCH = """() => {
  window.waits = [];
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver(() => requestAnimationFrame(() => waits.push(performance.now() - pressed)))
    .observe(document.querySelector("[data-field=hypothesis]"), { childList: true });
}"""


def _measure(page: Page) -> None:
    sizes: list[float] = []
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.clearBrowserCache")
    conditions = {"offline": False, "latency": _DELAY_MS, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", conditions)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.reload(wait_until="networkidle")
    print(f"A cold load transfers {sum(sizes) / 1000:.1f} kB, headers included (target: 40)")
    page.evaluate(_WATCH)
    for _ in range(_PRESSES):
        page.keyboard.press("1")
        page.wait_for_timeout(_PAUSE_MS)
    waits = page.evaluate("waits")
    assert len(waits) == _PRESSES
    print(
        f"The next pair shows after {statistics.median(waits):.0f} ms, and at worst {max(waits):.0f} (target: 50)"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Site(folder)
        try:
            site.run("create", "pairs", "--task", "nli4")
            site.run("import", "pairs", write_pairs(site.folder / "pairs.csv", 800, votes=1))
            site.serve()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            _measure(
                start_labelling(browser.new_context(**PHONE).new_page(), site.run("invite", "pairs"), "Jana")
            )
        finally:
            site.stop()

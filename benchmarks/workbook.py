"""Weigh and time each assignment's page in Chromium, on a server that compresses nothing.

Run `python -m benchmarks.workbook [SITE]`. Without a built site, it builds one.
"""

import statistics
import sys
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from autograder.exercises.markdown import assignment_names, sheet_from_markdown
from autograder.site.build import build_site
from autograder.site.pdf import find_chromium
from autograder.site.server import SiteServer
from autograder.specs.catalogue import built_in_exercises
from benchmarks.timing import print_table

# From the press of a button to the frame that shows its result.
PRESS = """async (button) => {
  const start = performance.now();
  button.click();
  const isBusy = (node) => /^(Checking|Running)…$/.test(node.textContent);
  do await new Promise(requestAnimationFrame);
  while ([...document.querySelectorAll(".wb-verdict, .wb-advice")].some(isBusy));
  return (performance.now() - start) / 1000;
}"""


def press(page: Page, label: str) -> float:
    return page.locator(f"xpath=//button[.='{label}']").first.evaluate(PRESS, timeout=0)


def measure(browser: Browser, site: Path, address: str, name: str) -> list[str]:
    sheet, loaded = sheet_from_markdown(name, built_in_exercises()), set[str]()

    def megabytes() -> str:
        paths = {url.removeprefix(address).partition("?")[0] for url in loaded}
        files = [site / path for path in paths]
        return f"{sum(file.stat().st_size for file in files if file.is_file()) / 1e6:.1f} MB"

    with browser.new_context() as context:
        context.on("response", lambda response: loaded.add(response.url))
        page = context.new_page()
        page.goto(f"{address}assignments/{name}.html")
        page.evaluate("document.fonts.ready")
        reading = megabytes()
        first = press(page, f"Check {sheet.exercises[0]}")
        until_verdict, later = megabytes(), []
        for exercise in sheet.exercises:
            page.locator(f'[aria-label="{exercise}"]').fill(
                sheet.full_sources[f"{exercise}-answer"]
            )
            later.append(press(page, f"Check {exercise}"))
        assert "Score: 30 of 30" in page.locator("#wb-bar").inner_text()
        closing = press(page, "Run the closing part")
    checks = f"{statistics.median(later):.2f} s, {max(later):.2f} s"
    return [name, reading, until_verdict, f"{first:.1f} s", checks, f"{closing:.1f} s"]


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        site = Path(sys.argv[1]) if sys.argv[1:] else build_site(Path(temporary)).parent
        server = SiteServer(site, port=0)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=find_chromium())
        header = ["assignment", "to read", "to the first verdict (aim 15)", "first verdict"]
        header += ["later checks: median, slowest (aim 0.5)", "closing part"]
        print_table(header, (measure(browser, site, server.address, n) for n in assignment_names()))


if __name__ == "__main__":
    main()

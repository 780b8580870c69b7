"""Time each chapter in Chromium against the same chapter of an older site, and measure its jumps.

Run `python -m benchmarks.reading [OLD_SITE NEW_SITE]`. Without built sites, it builds the commit
`BASELINE` and this checkout. Each visit has an empty cache, and the two sites take turns.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from selectolax.lexbor import LexborHTMLParser

from autograder.site import stage
from autograder.site.build import build_site
from autograder.site.server import SiteServer
from benchmarks.timing import print_table
from tests.browser import launch
from tests.site.browsing import LAYOUT_SHIFT, PHONE

BASELINE = "17d469c"
VISITS = 3
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

# Seconds from the request to the frame that answers a click. The click comes when the page has
# loaded, no formula is still TeX, and the fonts are in use. It opens the first fold.
TIMER = """window.answered = (async () => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await new Promise((done) => addEventListener("load", done));
  await window.MathJax?.startup.promise;
  do await painted(); while (document.fonts.status !== "loaded");
  const fold = document.querySelector("article details");
  fold.querySelector("summary").click();
  await painted();
  const seconds = performance.now() / 1000;
  if (!fold.open || document.querySelector("article .math:not(:has(mjx-math))")) throw "Not ready";
  return seconds;
})()"""


def seconds_to_answer(browser: Browser, url: str) -> float:
    with browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.add_init_script(TIMER)
        page.goto(url, wait_until="commit")
        return page.evaluate("answered")


def layout_shift(browser: Browser, url: str, screen: dict) -> float:
    with browser.new_context(**screen) as context:
        page = context.new_page()
        page.goto(url)
        return page.evaluate(LAYOUT_SHIFT)


def middle_anchor(page: Path) -> str:
    sections = LexborHTMLParser(page.read_bytes()).css("article > section > section[id]")
    return f"#{sections[len(sections) // 2].id}"


def served(site: Path) -> str:
    server = SiteServer(site, port=0)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.address


def compare(browser: Browser, old: Path, new: Path) -> None:
    addresses, ratios = [served(old), served(new)], []

    def row(name: str) -> list[str]:
        urls = [f"{address}{name}.html" for address in addresses]
        visits = [[seconds_to_answer(browser, url) for url in urls] for _ in range(VISITS)]
        before, now = map(statistics.median, zip(*visits, strict=True))
        ratios.append(before / now)
        middle = urls[1] + middle_anchor(new / f"{name}.html")
        shifts = [layout_shift(browser, urls[1], DESKTOP), layout_shift(browser, middle, PHONE)]
        times = [f"{before:.2f} s", f"{now:.2f} s", f"{before / now:.1f}×"]
        return [name, *times, *(f"{shift:.3f}" for shift in shifts)]

    chapters = stage.chapters(stage.source_root()).values()
    shared = [n for n in chapters if all((site / f"{n}.html").exists() for site in (old, new))]
    header = ["chapter", "old", "new", "ratio (aim 3)"]
    header += ["layout shift: desktop, from the top", "phone, from a link to the middle"]
    print_table(header, map(row, shared))
    print(f"\ngeometric mean {statistics.geometric_mean(ratios):.1f}×, lowest {min(ratios):.1f}×")


def build_baseline(folder: Path) -> Path:
    archive, source, site = folder / "source.zip", folder / "source", folder / "old"
    subprocess.run(["git", "archive", "-o", archive, BASELINE], cwd=stage.source_root(), check=True)
    shutil.unpack_archive(archive, source)
    own = {"PYTHONPATH": str(source), "LOWRANK_CACHE": str(folder / "cache")}
    command = [sys.executable, "-m", "autograder", "book", "--out", site]
    subprocess.run(command, cwd=source, env=os.environ | own, check=True, stdout=sys.stderr)
    return site


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        old, new = [Path(site).resolve() for site in sys.argv[1:]] or [
            build_baseline(Path(temporary)),
            build_site(Path(temporary, "new")).parent,
        ]
        with sync_playwright() as playwright:
            compare(launch(playwright), old, new)


if __name__ == "__main__":
    main()

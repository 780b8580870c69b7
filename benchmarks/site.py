"""Time `lowrank book`: cold, after a prose edit, and under --serve. Weigh the heaviest page.

Run `python -m benchmarks.site`. It works on a copy of the project, with a cache of its own.
The browser libraries are downloaded before the clock starts.
"""

import compileall
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Page, sync_playwright

from autograder.site import stage
from autograder.site.libraries.fetch import fetch
from autograder.site.pdf import find_chromium
from benchmarks.timing import print_table, seconds

PARTS = ["autograder", "labkit", "solutions", "book", "data"]
EDITED = ["03-pca", "07-nmf", "12-recommenders"]
BOOK = ["-m", "autograder", "book", "--out", "site"]


def copy_project(root: Path) -> None:
    for name in PARTS:
        shutil.copytree(stage.source_root() / name, root / name)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copyfile(stage.source_root() / name, root / name)
    compileall.compile_dir(root, quiet=1)
    os.environ |= {"LOWRANK_CACHE": str(root / "cache"), "PYTHONPATH": str(root)}


def add_sentence(root: Path, chapter: str) -> str:
    page, sentence = root / f"book/{chapter}.md", f"This is edit {time.time_ns()}."
    text = page.read_text("utf-8")
    page.write_text(text.replace("\n## Summary\n", f"\n## Summary\n\n{sentence}\n"), "utf-8")
    return sentence


def rebuilds(root: Path) -> Iterator[float]:
    for chapter in EDITED:
        sentence = add_sentence(root, chapter)
        yield seconds(*BOOK, cwd=root)
        assert sentence in (root / f"site/{chapter}.html").read_text("utf-8")


def served_edits(root: Path, page: Page) -> Iterator[float]:
    """Yield the time from each save until the open page has reloaded with the new sentence."""
    command = [sys.executable, "-u", *BOOK, "--serve", "--no-browser"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        said = iter(server.stdout or [])
        try:
            address = next(found[0] for line in said if (found := re.search(r"http://\S+", line)))
            for chapter in EDITED:
                page.goto(f"{address.rstrip('/')}/{chapter}.html")
                start, sentence = time.perf_counter(), add_sentence(root, chapter)
                shown = "(words) => document.querySelector('article')?.textContent.includes(words)"
                page.wait_for_function(shown, arg=sentence, polling=50, timeout=120_000)
                yield time.perf_counter() - start
                next(line for line in said if line.startswith("The book:"))
        finally:
            server.terminate()


def page_weights(site: Path) -> dict[str, int]:
    """Return the bytes that a first visit to each page loads, with no compression."""
    weights = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for path in [*site.glob("*.html"), *site.glob("assignments/*.html")]:
            with browser.new_page() as page:
                weights[path.relative_to(site).as_posix()] = bytes_loaded(page, path)
    return weights


def bytes_loaded(page: Page, path: Path) -> int:
    urls: set[str] = set()
    page.on("request", lambda request: urls.add(request.url))
    page.goto(path.as_uri(), wait_until="networkidle")
    # A figure loads only when the reader comes near it.
    urls.update(page.locator("img.book-light").evaluate_all("all => all.map((one) => one.src)"))
    files = [url2pathname(urlsplit(url).path) for url in urls if url.startswith("file:")]
    return sum(map(os.path.getsize, files))


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        copy_project(root := Path(temporary))
        fetch()
        cold = seconds(*BOOK, cwd=root)
        edit = statistics.median(rebuilds(root))
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            served = statistics.median(served_edits(root, browser.new_page()))
        name, weight = max(page_weights(root / "site").items(), key=lambda item: item[1])
    rows = [
        ["cold build", f"{cold:.1f} s", "under 240 s"],
        ["after a prose edit", f"{edit:.1f} s, 1/{cold / edit:.1f} of cold", "1/10"],
        ["from a save to the browser, under --serve", f"{served:.1f} s", "about 2 s"],
        [f"heaviest page, {name}", f"{weight / 1e6:.2f} MB", "under 3 MB"],
    ]
    print_table([f"the site, on {os.cpu_count()} cores", "measured", "aim"], rows)


if __name__ == "__main__":
    main()

"""The marking page on a class of 2,000: how long a marker waits."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from autograder.commands.init import create_course
from autograder.site.pdf import find_chromium
from benchmarks.classes import write_class
from benchmarks.timing import lowrank, print_table

NAME, STUDENTS, MARKED = "03-pca", 2000, 200
PAUSE_MS = 150  # between answers: far quicker than anyone reads
# Press Enter, and return the milliseconds until a frame with the next answer has been drawn.
NEXT = """async () => {
  const shown = () => document.getElementById("answer").dataset.id;
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const before = shown(), start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  do await frame(); while (!shown() || shown() === before);
  return performance.now() - start;
}"""


def rows(root: Path) -> Iterator[tuple[str, str]]:
    course, _ = create_course(root / "course", [NAME])
    folder = write_class(root / "class", course, NAME, STUDENTS)
    lowrank("grade", NAME, folder, "--course", course.root)
    yield "`mark --split 6`", f"{lowrank('mark', '--split', 6, '--course', course.root):.1f} s"
    command = [sys.executable, "-m", "autograder", "mark", "--no-browser", "--course", course.root]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            yield "`mark`, until it prints its address", f"{time.perf_counter() - started:.1f} s"
            yield from in_browser(address)
        finally:
            server.terminate()


def in_browser(address: str) -> Iterator[tuple[str, str]]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        started = time.perf_counter()
        page.goto(address)
        page.wait_for_selector("#mark:not([disabled])")
        yield "the first answer", f"{time.perf_counter() - started:.1f} s"
        waits = []
        for _ in range(MARKED):
            page.keyboard.press("1")
            page.wait_for_timeout(PAUSE_MS)
            waits.append(page.evaluate(NEXT))
        yield "the next answer, median", f"{statistics.median(waits):.0f} ms"
        yield f"the next answer, slowest of {MARKED}", f"{max(waits):.0f} ms"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["step", "time"], rows(Path(scratch)))


if __name__ == "__main__":
    main()

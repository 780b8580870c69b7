"""Work on an assignment's page, as a student would."""

import json
import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.site.browsing import visit

IDLE = """() => ![...document.querySelectorAll(".wb-verdict, .wb-advice, .wb-message > span")]
  .some((node) => /^(Checking|Running|Reading .*)…$/.test(node.textContent))"""


@contextmanager
def open_workbook(browser, site_url, name="03-pca", **options):
    with visit(browser, site_url, f"assignments/{name}", **options) as page:
        yield WorkbookDriver(page)


class WorkbookDriver:
    """Parts are found by their names, with CSS: a search by role is slow among formulas."""

    def __init__(self, page):
        self.page = page
        self.bar = page.locator("#wb-bar")

    def editor(self, name):
        return self.page.locator(f'[aria-label="{name}"], [aria-label="Written answer: {name}"]')

    def cell(self, name):
        return self.editor(name).locator("xpath=ancestor::*[@class='wb-cell']")

    def write(self, name, text):
        self.editor(name).fill(text)

    def text(self, name):
        """An editor holds only the lines that are in view, so take it from the download."""
        cells = json.loads(self.download())["cells"]
        return next(cell["source"] for cell in cells if cell["id"] in (f"{name}-answer", name))

    def press(self, label):
        self.button(label).dispatch_event("click")

    def button(self, label):
        return self.page.locator(f"xpath=//button[.='{label}']").first

    def result(self, name):
        """The verdict and the outputs of an exercise's check."""
        return self.cell(name).locator("+ .wb-test")

    def wait(self):
        self.page.wait_for_function(IDLE, polling=50)

    def check(self, name, answer=None):
        if answer:
            self.write(name, answer)
        self.press(f"Check {name}")
        self.wait()
        return self.result(name).inner_text()

    def try_out(self, code):
        self.write("the scratch cell", code)
        self.press("Run the scratch cell")
        self.wait()
        return self.cell("the scratch cell").locator(".wb-outputs").inner_text()

    def score(self):
        return float(re.search(r"Score[ a-z]*: ([\d.]+) of", self.bar.inner_text())[1])

    def download(self):
        with self.page.expect_download() as started:
            self.press("Download notebook")
        return started.value.path().read_bytes()

    def load(self, content, name="mine.ipynb"):
        with self.page.expect_file_chooser() as chooser:
            self.button("Load notebook").click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})
        expect(self.bar).to_contain_text(re.compile(f"{re.escape(name)} (is|was not) loaded"))
        self.wait()
        return self.bar.locator(".wb-message").inner_text()

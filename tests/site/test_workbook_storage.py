"""The page keeps a student's work, or says that it cannot. These tests let no Python start."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.site.workbook import WorkbookDriver, open_workbook

FILL = """() => {
  for (let size = 2 ** 22, n = 0; size; ) {
    try { localStorage.setItem(`other ${n++}`, "x".repeat(size)); } catch { size >>= 1; }
  }
}"""
FORBID = """Object.defineProperty(window, "localStorage", { get() {
  if (new Error().stack.includes("workbook.js")) throw new DOMException("", "SecurityError");
  return sessionStorage;
} })"""


@pytest.fixture
def workbook(browser, site_url):
    with open_workbook(browser, site_url) as workbook:
        workbook.page.context.route("**/worker.js", lambda route: route.abort())
        yield workbook


def another_tab(workbook, address=None):
    page = workbook.page.context.new_page()
    page.goto(address or workbook.page.url)
    return WorkbookDriver(page)


def test_a_reload_and_a_second_tab_keep_every_answer(workbook):
    second = another_tab(workbook)
    workbook.write("pca_fit", "first = 'é'")
    second.write("proof", "Second tab.")
    expect(second.editor("pca_fit")).to_have_text("first = 'é'")
    second.write("pca_fit", "first = 'é'  # and more")
    expect(workbook.editor("pca_fit")).to_contain_text("and more")
    workbook.editor("pca_fit").press("Control+z")
    second.page.close()
    workbook.page.reload()
    assert workbook.text("pca_fit") == "first = 'é'  # and more"
    assert workbook.text("proof") == "Second tab."
    assert "Python could not start" in workbook.check("pca_fit")


def test_what_a_sleeping_tab_overwrites_or_a_button_replaces_can_be_put_back(workbook):
    workbook.write("pca_fit", "one")
    # A tab gets no event for its own writes, so this is a write that it has missed.
    workbook.page.evaluate("""() => Object.entries(localStorage)
      .forEach(([key, text]) => localStorage.setItem(key, text.replace('"one"', '"unseen"')))""")
    workbook.write("pca_fit", "two")
    workbook.press("Start again pca_fit")
    assert "raise NotImplementedError()" in workbook.text("pca_fit")
    workbook.page.reload()
    workbook.page.get_by_text("Earlier work (2)").click()
    assert workbook.page.locator(".wb-earlier pre").all_inner_texts() == ["two", "unseen"]
    workbook.page.get_by_role("button", name="Put back").last.click()
    assert workbook.text("pca_fit") == "unseen"


def test_a_full_or_forbidden_store_is_named_at_once(workbook):
    alert = workbook.bar.locator("[role=alert]")
    workbook.write("pca_fit", "stored")
    workbook.page.evaluate(FILL)
    workbook.write("proof", "Not stored.")
    expect(alert).to_contain_text("cannot be saved. This browser's storage is full")
    assert workbook.text("proof") == "Not stored."
    assert "storage is full" in another_tab(workbook).bar.inner_text()
    workbook.page.evaluate("localStorage.removeItem('other 0')")
    workbook.write("choose_k", "more")
    expect(alert).to_be_empty()
    workbook.page.reload()
    assert (workbook.text("pca_fit"), workbook.text("proof")) == ("stored", "Not stored.")
    workbook.page.add_init_script(FORBID)
    workbook.page.reload()
    expect(alert).to_contain_text("does not let the page store anything")


def test_a_revised_assignment_keeps_the_answers(workbook):
    for name in ("pca_fit", "choose_k", "proof"):
        workbook.write(name, f"my_{name}")

    def revise(route):
        text = route.fetch().text().replace("choose_k", "pick_k")
        text = text.replace("the average row of X", "the mean")
        route.fulfill(body=text, content_type="text/html")

    workbook.page.route(workbook.page.url, revise)
    workbook.page.reload()
    expect(workbook.cell("pca_fit")).to_contain_text("my_pca_fit")
    assert "The course has changed this cell" in workbook.cell("pca_fit").inner_text()
    assert "def pick_k" in workbook.text("pick_k")
    expect(workbook.editor("your cell 1")).to_have_text("my_choose_k")
    sources = {cell["source"] for cell in json.loads(workbook.download())["cells"]}
    assert {"my_pca_fit", "my_choose_k", "my_proof"} <= sources


def test_two_courses_on_one_host_are_apart(workbook, site, site_url):
    workbook.write("pca_fit", "first course")
    workbook.page.context.route(
        f"{site_url}other/**",
        lambda route: route.fulfill(path=site / re.split(r"/other/|\?", route.request.url)[1]),
    )
    other = another_tab(workbook, workbook.page.url.replace(site_url, f"{site_url}other/"))
    assert "raise NotImplementedError()" in other.text("pca_fit")
    other.write("pca_fit", "second course")
    workbook.page.reload()
    assert workbook.text("pca_fit") == "first course"


def test_a_page_opened_as_a_file_keeps_the_work_and_says_why_python_cannot_start(browser, site):
    with open_workbook(browser, f"{site.as_uri()}/") as workbook:
        assert "opened as a file" in workbook.check("pca_fit", "kept")
        assert workbook.text("pca_fit") == "kept"

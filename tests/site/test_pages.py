"""Every page loads cleanly, fits a phone, is light and accessible, and has no broken link."""

from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from autograder.exercises.markdown import assignment_names
from autograder.site import stage
from tests.site.browsing import PHONE, visit

PAGES = stage.page_names(stage.read_toc(stage.source_root()))
PAGES += [f"assignments/{name}" for name in assignment_names()]
THEME_FAULTS = {"label-content-name-mismatch", "region"}

UNRENDERED = """() => [
  ...document.querySelectorAll("mjx-merror, mjx-mtext[style*=red], .math:not(:has(mjx-container))"),
].map((node) => node.closest(".math").textContent)"""
RAW_MARKUP = r"""() => {
  const prose = document.querySelector("article").cloneNode(true);
  prose.querySelectorAll("pre, code, script, style, .math, .lr-figure").forEach((n) => n.remove());
  return prose.textContent.match(/.{0,30}(\$\$|\$\\|\\[a-z]{3}|:::|\{(eval|ref|eq)\}).{0,30}/g);
}"""
BYTES_LOADED = """() => ["navigation", "resource"]
  .flatMap((type) => performance.getEntriesByType(type))
  .reduce((total, entry) => total + entry.decodedBodySize, 0)"""
# A formula is thousands of elements that axe has nothing to say about. Keep only its box.
HOLLOW_FORMULAS = """() => [...document.querySelectorAll("mjx-container")]
  .map((node) => [node, node.firstChild.getBoundingClientRect()])
  .forEach(([node, { width, height }]) => (node.innerHTML =
    `<span style="display: inline-block; width: ${width}px; height: ${height}px">x</span>`))"""


def accessibility_faults(page):
    page.evaluate(HOLLOW_FORMULAS)
    rules = {rule: {"enabled": False} for rule in THEME_FAULTS}
    # Axe's preloading asks for imported style sheets at the wrong address.
    options = {"resultTypes": ["violations"], "rules": rules, "preload": False}
    found = Axe().run(page, options=options)
    return {
        fault["id"]: [(node["html"][:120], node["failureSummary"]) for node in fault["nodes"][:3]]
        for fault in found.response["violations"]
    }


@pytest.mark.parametrize("name", PAGES)
def test_a_page_on_a_phone(browser, site_url, name):
    with visit(browser, site_url, name, **PHONE) as page:
        page.evaluate("document.querySelectorAll('.sd-dropdown').forEach((d) => (d.open = true))")
        page.evaluate("async () => { await document.fonts.ready }")
        assert not page.evaluate(UNRENDERED)
        assert not page.evaluate(RAW_MARKUP)
        assert page.locator(".lr-figure:not(.lr-live)").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert 100_000 < page.evaluate(BYTES_LOADED) < 3_000_000
        assert not accessibility_faults(page)


def test_the_dark_theme_on_a_wide_screen(browser, site_url):
    with visit(browser, site_url, "03-pca", color_scheme="dark") as page:
        assert page.locator("html").get_attribute("data-theme") == "dark"
        assert not accessibility_faults(page)


def test_the_menu_opens_and_the_search_finds_a_chapter(browser, site_url):
    with visit(browser, site_url, "index", **PHONE) as page:
        page.locator("button.primary-toggle:visible").click()
        page.locator("a[href='03-pca.html']:visible", has_text="3. PCA").last.wait_for()
        page.goto(f"{site_url}search.html?q=eigenfaces")
        page.locator("ul.search a[href^='03-pca.html']").first.wait_for()


def test_print_shows_stills_in_place_of_live_figures(open_figure):
    figure = open_figure("03-pca", "turn-line")
    still = figure.root.locator(".lr-still")
    assert not still.is_visible()
    figure.page.emulate_media(media="print")
    assert still.is_visible()
    assert not figure.control("Angle").is_visible()


def test_every_link_leads_somewhere(site):
    soups = {
        site / f"{name}.html": BeautifulSoup((site / f"{name}.html").read_bytes(), "html.parser")
        for name in PAGES
    }
    ids = {path: {node["id"] for node in soup.select("[id]")} for path, soup in soups.items()}
    broken = []
    for path, soup in soups.items():
        for link in soup.select("a[href]"):
            url = urlsplit(link["href"])
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            anchored = not url.fragment or unquote(url.fragment) in ids.get(target, ())
            if not url.scheme and not (target.is_file() and anchored):
                broken.append((path.name, link["href"]))
    assert not broken
    assert (site / ".nojekyll").exists()

"""Every page loads cleanly, fits a phone, is light and accessible, and has no broken link."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from selectolax.lexbor import LexborHTMLParser

from autograder.exercises.markdown import assignment_names
from autograder.site import stage
from tests.site.browsing import PHONE, sampled, visit

PAGES = stage.page_names(stage.read_toc(stage.source_root()))
PAGES += [f"assignments/{name}" for name in assignment_names()]
SCANNED = {"index", "12-recommenders", "notation", "assignments/03-pca"}  # one of each kind
THEME_FAULTS = {"label-content-name-mismatch", "region"}

UNRENDERED = """() => [
  ...document.querySelectorAll("mjx-merror, mjx-mtext[style*=red], .math:not(:has(mjx-container))"),
].map((node) => node.closest(".math").textContent)"""
RAW_MARKUP = r"""() => {
  const prose = document.querySelector("article").cloneNode(true);
  prose.querySelectorAll("pre, code, script, style, .math, .lr-figure").forEach((n) => n.remove());
  return prose.textContent.match(/.{0,30}(\$\$|\$\\|\\[a-z]{3}|:::|\{(eval|ref|eq)\}).{0,30}/g);
}"""
LOAD_FIGURES = """() => Promise.all([...document.querySelectorAll("img.book-light")]
  .map((picture) => ((picture.loading = "eager"), picture.decode())))"""
BYTES_LOADED = """() => ["navigation", "resource"]
  .flatMap((type) => performance.getEntriesByType(type))
  .reduce((total, entry) => total + entry.decodedBodySize, 0)"""
TOO_WIDE = """() => [...document.querySelectorAll("div.math > mjx-container")]
  .filter((formula) => formula.scrollWidth > formula.clientWidth + 2)
  .map((formula) => formula.parentElement.dataset.text)"""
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
        page.evaluate(LOAD_FIGURES)
        page.evaluate("async () => { await document.fonts.ready }")
        # First, because copying the article below makes the browser fetch the dark figures too.
        assert 100_000 < page.evaluate(BYTES_LOADED) < 3_000_000
        assert not page.evaluate(UNRENDERED)
        assert not page.evaluate(RAW_MARKUP)
        assert page.locator(".lr-figure:not(.lr-live)").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.set_viewport_size({"width": 1280, "height": 800})
        assert not page.evaluate(TOO_WIDE)


@pytest.mark.parametrize("name", sampled(PAGES, SCANNED))
def test_a_page_is_accessible(browser, site_url, name):
    with visit(browser, site_url, name, **PHONE) as page:
        page.evaluate("document.querySelectorAll('.sd-dropdown').forEach((d) => (d.open = true))")
        assert not accessibility_faults(page)


def test_the_menu_opens(browser, site_url):
    with visit(browser, site_url, "index", **PHONE) as page:
        page.locator("button.primary-toggle:visible").click()
        page.locator("a[href='03-pca.html']:visible", has_text="3. PCA").last.click()
        assert page.locator("article h1").inner_text().startswith("3. PCA")


def test_print_shows_stills_in_place_of_live_figures(open_figure):
    figure = open_figure("03-pca", "turn-line")
    still = figure.root.locator(".lr-still")
    assert not still.is_visible()
    figure.page.emulate_media(media="print")
    assert still.is_visible()
    assert not figure.control("Angle").is_visible()


@pytest.fixture(scope="module")
def parsed(site):
    return {path: LexborHTMLParser(path.read_bytes()) for path in site.rglob("*.html")}


def anchors(page):
    return {node.id for node in page.css("[id]")}


def test_every_link_leads_somewhere(site, parsed):
    ids = {path: anchors(page) for path, page in parsed.items()}
    broken = []
    for path in (site / f"{name}.html" for name in PAGES):
        for address in {link.attrs["href"] for link in parsed[path].css("a[href]")}:
            url = urlsplit(address)
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            anchored = not url.fragment or unquote(url.fragment) in ids.get(target, ())
            if not url.scheme and not (target.is_file() and anchored):
                broken.append((path.name, address))
    assert not broken
    assert (site / ".nojekyll").exists()


def test_released_addresses_still_work(site, parsed):
    listed = Path(__file__).with_name("addresses.txt").read_text("utf-8").replace("\n  ", " ")
    lost = {}
    for name, *wanted in map(str.split, listed.splitlines()[1:]):
        assert (site / name).is_file()
        if wanted and (missing := set(wanted) - anchors(parsed[site / name])):
            lost[name] = missing
    assert not lost


def test_a_chapter_opens_on_its_question_and_has_no_two_folds_in_a_row(site, parsed):
    for name in stage.chapters(stage.source_root()).values():
        page = parsed[site / f"{name}.html"]
        assert page.css_first("article h1 + p.book-question").text().strip().endswith("?"), name
        for fold in page.css("div.cell:has(> details.hide) + div.cell > details.hide:first-child"):
            pytest.fail(f"{name}: {fold.text()[:200]}")

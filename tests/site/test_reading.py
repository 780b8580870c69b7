"""What helps a reader on a page: hover cards, dark figures, and signs that something scrolls."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import CHROMIUM
from tests.site.browsing import LAYOUT_SHIFT, PHONE, FigureDriver, visit
from tests.site.test_pages import UNRENDERED, accessibility_faults


@pytest.fixture(scope="module")
def chapter(browser, site_url):
    with visit(browser, site_url, "03-pca") as page:
        yield page


@pytest.fixture(scope="module")
def on_a_phone(browser, site_url):
    with visit(browser, site_url, "03-pca", **PHONE) as page:
        yield page


def link_to(page, label):
    return page.locator(f"article a[href$='#{label}']:not(.headerlink):visible").first


@pytest.mark.parametrize(
    ("label", "title"),
    [
        ("thm-projection", "Theorem 1."),
        ("thm-best-subspace", "(The best subspace)"),
        ("equation-eq-pca-pythagoras", "(3.2)"),
    ],
)
def test_a_reference_shows_its_statement_on_hover(chapter, label, title):
    card = chapter.get_by_role("tooltip")
    link_to(chapter, label).hover()
    expect(card).to_contain_text(title)
    expect(card).to_be_in_viewport(ratio=1)
    assert card.locator("mjx-math").first.bounding_box()["width"] > 5
    assert "Proof" not in card.inner_text()
    card.hover()
    chapter.wait_for_timeout(300)
    expect(card).to_be_visible()
    chapter.mouse.move(0, 0)
    expect(card).to_be_hidden()


def test_the_keyboard_opens_and_closes_a_card(chapter):
    link, card = link_to(chapter, "thm-projection"), chapter.get_by_role("tooltip")
    link.focus()
    chapter.keyboard.press("Shift+Tab")
    chapter.keyboard.press("Tab")
    expect(link).to_have_accessible_description(re.compile("Theorem 1."))
    expect(card).to_be_in_viewport(ratio=1)
    chapter.keyboard.press("Escape")
    expect(card).to_be_hidden()


def test_the_text_is_set_in_the_books_typeface(chapter):
    faces = "[...document.fonts].filter((face) => face.status == 'loaded').map((f) => f.family)"
    assert "Literata" in chapter.evaluate(faces)
    expect(chapter.locator("article p").first).to_have_css("font-family", re.compile("^Literata"))


def test_a_formula_off_the_screen_waits_in_a_frame_of_its_size(chapter):
    drawings = chapter.locator("article section > p mjx-math")
    assert not drawings.last.evaluate("node => node.checkVisibility({contentVisibilityAuto: true})")
    misfit = """async (drawings) => {
      drawings.forEach((drawing) => drawing.offsetWidth);
      await document.fonts.ready;
      return Math.max(...drawings.flatMap((drawing) => {
        const inner = drawing.getBoundingClientRect();
        const frame = drawing.parentElement.getBoundingClientRect();
        return ["left", "right", "bottom"].map((side) => Math.abs(inner[side] - frame[side]));
      }));
    }"""
    assert drawings.evaluate_all(misfit) < 3


def test_a_screen_reader_gets_the_formulas_that_are_off_the_screen(browser, site_url):
    as_with_a_reader = {"executable_path": CHROMIUM, "args": ["--force-renderer-accessibility"]}
    with (
        browser.browser_type.launch(**as_with_a_reader) as reader,
        visit(reader, site_url, "notation") as page,
    ):
        tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
        heard = sum(node["role"]["value"] == "MathMLMath" for node in tree)
        assert heard == page.locator("article .math").count() > 100


def test_a_link_to_the_middle_of_a_chapter_lands_there_and_nothing_jumps(browser, site_url):
    with visit(browser, site_url, "04-svd", "#thm-svd-eig", **PHONE) as page:
        expect(page.locator("#pst-page-toc-nav [aria-current]")).to_contain_text("4.4.")
        assert 0 < page.locator(":target").bounding_box()["y"] < 100
        assert page.evaluate(LAYOUT_SHIFT) < 0.02


def test_the_dark_theme_has_dark_figures_and_true_photographs(browser, site_url):
    def shot(page, label):
        picture = page.locator(f"#{label} img:visible")
        picture.evaluate("picture => ((picture.loading = 'eager'), picture.decode())")
        return np.asarray(Image.open(io.BytesIO(picture.screenshot())).convert("L"), float)

    with visit(browser, site_url, "03-pca", color_scheme="dark") as page:
        dark = [shot(page, label) for label in ("fig-pca-centre", "fig-pca-opening")]
        assert not accessibility_faults(page)
        page.evaluate("document.documentElement.dataset.theme = 'light'")
        light = [shot(page, label) for label in ("fig-pca-centre", "fig-pca-opening")]
    assert np.median(dark[0]) < 30 < 200 < dark[0].max()
    assert np.median(light[0]) == 255
    # Most of the second figure is photographs, which are the same in both themes.
    assert np.mean(np.abs(dark[1] - light[1]) < 12) > 0.5


def test_a_cited_work_is_marked(browser, site_url):
    with visit(browser, site_url, "index") as page:
        page.locator(".bibtex-citation a", has_text="Kim").click()
        expect(page.locator("div.citation:target")).to_contain_text("Jong-Han Kim")
        expect(page.locator("div.citation:target")).to_have_css("outline-style", "solid")


@pytest.mark.parametrize("name", ["notation", "04-svd"])
def test_whatever_is_too_wide_for_a_phone_says_that_it_scrolls(browser, site_url, name):
    boxes = "div.math > mjx-container, .pst-scrollable-table-container"
    signs = """(boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth + 2)
      .map((box) => [getComputedStyle(box, "::after").content, box.tabIndex])"""
    with visit(browser, site_url, name, **PHONE) as page:
        expect(page.locator("[data-hidden~=right]").first).to_be_visible()
        found = {tuple(sign) for sign in page.locator(boxes).evaluate_all(signs)}
        assert found == {('"Scroll sideways for the rest →"', 0)}


def test_a_finger_scrolls_past_a_plot_and_still_drags_it_sideways(on_a_phone):
    figure = FigureDriver(on_a_phone, "turn-line")
    angle = figure.control("Angle").input_value()
    figure.spot("Drag to turn", 0.5, 0.5)
    top = on_a_phone.evaluate("scrollY")
    figure.swipe("Drag to turn", (0.8, 0.8), right=0, down=-150)
    on_a_phone.wait_for_function("(top) => scrollY > top + 100", arg=top)
    assert figure.control("Angle").input_value() == angle
    figure.swipe("Drag to turn", (0.8, 0.2), right=-150, down=0)
    expect(figure.control("Angle")).not_to_have_value(angle)


def test_a_fast_stroke_of_the_brush_leaves_no_holes(open_figure):
    figure = open_figure("06-imputation", "erase-pixels")
    figure.click("Restore")
    figure.drag("Drag to erase", (0.01, 0.5), (0.99, 0.5), steps=1)
    is_erased = (figure.pixels("Drag to erase") == [230, 159, 0]).all(axis=1).reshape(56, 46)
    assert is_erased[28].all()


def test_opened_as_a_file_a_page_reads_well_and_says_what_needs_the_server(browser, site):
    with visit(browser, f"{site.as_uri()}/", "03-pca") as page:
        assert not page.evaluate(UNRENDERED)
        test_the_text_is_set_in_the_books_typeface(page)
        FigureDriver(page, "turn-line").click("Best line")
        link_to(page, "thm-projection").hover()
        expect(page.get_by_role("tooltip")).to_contain_text("Theorem 1.")
        page.keyboard.press("Control+k")
        expect(page.get_by_role("dialog")).to_contain_text("lowrank book --serve")

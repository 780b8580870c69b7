"""The decks: their sources, how every slide looks, and how a teacher operates them."""

import io
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from selectolax.lexbor import LexborHTMLParser

from autograder.course.errors import UserError
from autograder.site import execute, stage
from autograder.site.slides import source, taking
from autograder.site.slides.assemble import write_decks
from tests.site.browsing import FigureDriver, visit
from tests.site.decks import READY, SCREEN, SLIDE_FAULTS, deck_faults

DECKS = sorted(stage.source_root().glob("book/slides/*.md"))
each_deck = pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)
NOTES = "\n\nNotes (1 min): Say it."


@each_deck
def test_a_deck_holds_two_classes_of_the_right_length(deck):
    minutes = []
    for slide in source.read_slides(deck.read_text("utf-8")):
        minutes += [0] * slide.opens_class
        minutes[-1] += slide.minutes
    assert len(minutes) == 2
    assert all(65 <= total <= 75 for total in minutes), minutes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# One", "“One” needs notes and a time"),
        ("# One\n\nNotes: Say it.", "needs notes and a time"),
        ("# One\n\nNotes (2 min):", "needs notes and a time"),
        (f"## One{NOTES}", "starts with the title of its first class"),
        (f"# One{NOTES}\n\n@fig-a", "the notes must come last"),
        (f"# One\n\n@fig-a hidden=x{NOTES}", "@fig-a has no option hidden"),
        (f"# One\n\n{{doc}}`It <../assignments/03-pca>`{NOTES}", "Write @assignment"),
    ],
)
def test_a_faulty_deck_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        source.read_slides(text)


@pytest.mark.slow
def test_a_decks_numbers_come_from_its_chapters_one_run(tmp_path, monkeypatch):
    runs, run = [], execute._run
    monkeypatch.setattr(execute, "_run", lambda *given: runs.append(1) or run(*given))
    monkeypatch.setattr(source, "fetched", lambda: tmp_path)
    cell = "```{{code-cell}} ipython3\nx = {}\n```\n\n{}\n\n".format
    (tmp_path / "book/slides").mkdir(parents=True)
    chapter = cell(1, "{eval}`x` {eval}`-x`") + cell(2, "{eval}`-x`")
    (tmp_path / "book/01-a.md").write_text(f"# Page\n\n{chapter}")

    def stage_deck(text):
        (tmp_path / "book/slides/01-a.md").write_text(f"# One\n\n{text}{NOTES}")
        return stage.page_files(tmp_path, ["01-a"], tmp_path / "work", "1").get("slides/01-a.md")

    assert b"First 1, last 20." in stage_deck("First {eval}`x`, last {eval}`10 * x`.")
    assert b"Last 20, first 1." in stage_deck("Last {eval}`10 * x`, first {eval}`x`.")
    with pytest.raises(UserError, match=r"slides/01-a.md: .*is -1 at one place.* -2 at another"):
        stage_deck("{eval}`10 * x` {eval}`-x`")
    monkeypatch.setattr(source, "fetched", lambda: None)
    assert stage_deck("{eval}`10 * x`") is None
    assert len(runs) == 1


@pytest.mark.parametrize(
    ("part", "kept"),
    [
        ("<ul id=a><li>1</li><li>2</li><li>3</li></ul>", "23"),
        ("<table id=a><thead><tr><th>h<tbody><tr><td>1<tr><td>2<tr><td>3</table>", "h23"),
        ("<div id=a><p>T</p><section><p>1</p><ol><li>2</li><li>3</li></ol></section></div>", "T23"),
        ("<div id=a class=cell><div class=cell_input><pre>1\n2\n3\n</pre></div></div>", "2\n3"),
        (
            "<figure id=a><img><b class=caption-number>F</b>"
            "<p class=caption-text>At <i>0.5.</i> Two et al. say. Three.</p></figure>",
            "F Two et al. say. Three.",
        ),
    ],
)
def test_a_slide_takes_only_the_chosen_parts(part, kept):
    original = taking.find(LexborHTMLParser(part), "a")
    assert LexborHTMLParser(taking.taken(original, {"only": "2-3"}, "a.html")).text() == kept
    with pytest.raises(ValueError, match="from 1 to 3"):
        taking.taken(original, {"only": "4"}, "a.html")


def test_the_slide_of_an_unpublished_assignment_is_left_out(site, tmp_path):
    text = f"# One{NOTES}\n\n## Homework\n\n@assignment{NOTES}\n\n## Last\n\n@absent{NOTES}"
    body = "".join(map(source._as_myst, source.read_slides(text)))
    deck = LexborHTMLParser(f"<title>PCA</title>{body.replace('Say it.', '<p>Say it.</p>')}")
    chapter = LexborHTMLParser((site / "03-pca.html").read_bytes())
    chapter.css_first("section#assignment").decompose()
    (tmp_path / "slides").mkdir()
    faults = write_decks({"slides/03-pca": deck}, {"03-pca": chapter}, tmp_path)
    assert list(faults) == [("slides/03-pca", "@absent: the chapter has no such label.")]
    assert [title.text().strip() for title in deck.css("h2")] == ["One", "Last"]


@each_deck
def test_every_slide_fits_and_is_rendered(browser, site_url, deck):
    with visit(browser, site_url, f"slides/{deck.stem}", **SCREEN) as page:
        assert deck_faults(page) == []


@each_deck
def test_a_deck_and_its_chapter_link_to_each_other(site, deck):
    chapter = (site / f"{deck.stem}.html").read_text("utf-8")
    assert f'href="slides/{deck.stem}.html"' in chapter
    page = LexborHTMLParser((site / f"slides/{deck.stem}.html").read_bytes())
    addresses = {link.attrs["href"] for link in page.css("a[href^='../']")}
    assert f"../{deck.stem}.html" in addresses
    for file, _, anchor in (address.removeprefix("../").partition("#") for address in addresses):
        assert (site / file).is_file()
        assert not anchor or f'id="{anchor}"'.encode() in (site / file).read_bytes()


@pytest.fixture(scope="module")
def talk(browser, site):
    """Chapter 3's deck, opened as a file, in a window that makes reveal.js scale it."""
    window = {"viewport": {"width": 1000, "height": 700}}
    with visit(browser, f"{site.as_uri()}/", "slides/03-pca", **window) as page:
        page.evaluate(READY)
        yield page


def go_to(page, selector):
    show = "node => Reveal.slide(Reveal.getSlides().indexOf(node.closest('.slide')), 0, -1)"
    page.locator(selector).first.evaluate(show)
    return page.locator("section.present")


def test_a_vote_keeps_its_answer_until_the_next_key(talk):
    slide = go_to(talk, ".slide-vote")
    looks = """items => items.map((item) => [item, item.querySelector("b")]
      .map((node) => getComputedStyle(node).backgroundColor).join())"""
    assert len(set(slide.locator("li").evaluate_all(looks))) == 1
    expect(slide.get_by_text("Right.")).to_be_hidden()
    talk.keyboard.press("ArrowRight")
    expect(slide.get_by_text("Right.")).to_be_visible()
    assert len(set(slide.locator("li").evaluate_all(looks))) == 2
    talk.keyboard.press("Space")
    expect(slide.locator("h2")).to_contain_text("PCA looks for the flat")


def test_a_live_figure_has_the_pointer_and_keys_and_hides_its_answer(talk):
    slide, figure = go_to(talk, "[data-figure=turn-line]"), FigureDriver(talk, "turn-line")
    answers = [slide.locator("figcaption"), figure.panel("The error at"), slide.locator("button")]
    figure.drag("Drag to turn", (0.9, 0.5), (0.9, 0.1))
    assert figure.control("Angle").input_value() == "45"
    figure.control("Angle").press("ArrowRight")
    assert figure.control("Angle").input_value() == "46"
    assert not any(answer.is_visible() for answer in answers)
    talk.keyboard.press("PageDown")
    assert all(answer.is_visible() for answer in answers)
    assert figure.control("Angle").input_value() == "46"
    figure.control("Angle").press("Escape")
    talk.keyboard.press("ArrowRight")
    expect(slide.locator("h2")).to_contain_text("Vote")
    slide = go_to(talk, "[data-figure=eigenfaces]")
    assert slide.get_by_label("Components k").input_value() == "0"


def test_the_speaker_sees_the_notes_and_the_time(talk):
    go_to(talk, "[data-figure=turn-line]")
    with talk.expect_popup() as opened:
        talk.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text(re.compile(r"5 min, from minute 4 to 9 of class 1\s*Each point"))
    expect(opened.value.locator(".pacing")).to_be_visible()
    opened.value.close()


def test_printing_gives_one_slide_a_page_with_every_step(talk):
    printed = PdfReader(io.BytesIO(talk.pdf(prefer_css_page_size=True))).pages
    assert len(printed) == talk.locator("section.slide").count()
    assert np.allclose(printed[0].mediabox[2:], [960, 540], atol=1)
    assert "Right." in printed[3].extract_text()
    assert printed[2].images
    assert re.sub(r"\s", "", printed[-1].extract_text()).count(f"Class2·{len(printed)}") == 1


def test_the_check_finds_a_slide_that_overflows(talk):
    for part, words, fault in [("pre", "x" * 99, "too wide"), ("li", "x " * 999, "too tall")]:
        go_to(talk, part).locator(part).last.evaluate("(node, text) => node.append(text)", words)
        [found] = talk.evaluate(SLIDE_FAULTS, talk.evaluate("Reveal.getIndices().h"))
        assert found.endswith(fault)

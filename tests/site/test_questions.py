"""Concept questions: their keys, their fairness, and the self-check in a chapter."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from autograder.site.finish.search import passages
from autograder.site.plain import DIRECTIVE, plain_markdown
from autograder.site.questions import check_key, parse_question
from autograder.site.slides.source import deck_of
from tests.site.browsing import PHONE, visit
from tests.site.test_chapters import WITH_CODE
from tests.site.test_pages import accessibility_faults

WITH_DECKS = [chapter for chapter in WITH_CODE if deck_of(chapter).exists()]


def source(*choices):
    """The first choice is marked as right."""
    items = (f"- [{' ' if i else 'x'}] {text}\n\n  Reason {i}." for i, text in enumerate(choices))
    return "\n".join(["Which?\n", *items])


@pytest.mark.parametrize(
    ("choices", "computed"),
    [
        (["2", "12", "2.5", "0.2", "−2", "2,000", "2%", r"$\sigma_2^2$"], "2"),
        ([r"About $90\%$.", "9%", "190%"], "90%"),
        (["$-3$", "3"], "-3"),
        ([r"$\sigma_1^2$", "$W^2=1$"], None),
    ],
)
def test_a_right_key_passes(choices, computed):
    check_key(parse_question(source(*choices)), computed)
    if computed:
        with pytest.raises(ValueError, match="Choice A is marked as right, but"):
            check_key(parse_question(source(*reversed(choices))), computed)


@pytest.mark.parametrize(
    ("text", "computed", "message"),
    [
        (source("6", "7"), "6.5", "in no choice"),
        (source("6 rows", "6 columns"), "6", "in A and B"),
        (source("6", "7"), None, "compute it"),
        (source(r"$\frac12$", "none"), None, "compute it"),
        (source("yes", "no").replace("[x]", "[ ]"), None, "exactly one"),
        (source("yes", "no").replace("[ ]", "[x]"), None, "exactly one"),
        (source("yes", "no").replace("Reason 1.", ""), None, "Choice B needs an explanation"),
    ],
)
def test_a_faulty_question_is_refused(text, computed, message):
    with pytest.raises(ValueError, match=message):
        check_key(parse_question(text), computed)


def test_a_notebook_folds_the_answer():
    text = plain_markdown(f":::{{question}} q-a\n:answer: 6\n{source('6', '7')}\n:::", {})
    shown, folded = text.split("<details>")
    assert shown.split("\n\n")[1:5] == ["**Check yourself**", "Which?", "**A.** 6", "**B.** 7"]
    assert "**A. Right.** Reason 0.\n\n**B. Wrong.** Reason 1." in folded


@pytest.mark.parametrize("chapter", WITH_DECKS, ids=lambda path: path.stem)
def test_a_chapters_questions_are_votes_and_cannot_be_guessed(chapter):
    found = [d for d in DIRECTIVE.finditer(chapter.read_text("utf-8")) if d["kind"] == "question"]
    assert 5 <= len(found) <= 8
    classes = re.split(r"^# ", deck_of(chapter).read_text("utf-8"), flags=re.MULTILINE)[1:]
    votes = [re.findall(r"^@(q-\S+)", text, re.MULTILINE) for text in classes]
    assert min(map(len, votes)) >= 2
    assert {label for some in votes for label in some} == {one["title"] for one in found}
    places, longest = Counter(), 0
    for directive in found:
        assert re.fullmatch(r"(:answer: \{eval\}`.+`\n)?", directive["options"])
        choices = parse_question(directive["body"]).choices
        [key] = [choice for choice in choices if choice.is_right]
        places[key.letter] += 1
        longest += all(len(key.text) > len(other.text) for other in choices if other != key)
    assert max(places.values()) <= len(found) / 2
    assert longest <= len(found) / 3


def test_the_search_reads_a_question_but_not_its_answer(site):
    page = LexborHTMLParser((site / "03-pca.html").read_bytes())
    indexed = "".join(word for passage in passages(page) for word in passage.words)
    assert "We forget to centre them" in indexed
    assert "The best such line" in page.text()
    assert "The best such line" not in indexed


def test_a_reader_checks_a_choice_by_keyboard(browser, site_url):
    with visit(browser, site_url, "03-pca", color_scheme="dark", **PHONE) as page:
        question = page.locator("#q-pca-centre")
        wrong, right, _ = question.locator("summary").all()
        colours = "letters => letters.map((letter) => getComputedStyle(letter).color)"
        assert len(set(question.locator("summary > b").evaluate_all(colours))) == 1
        wrong.press("Enter")
        expect(question.get_by_text("That is the error of PCA")).to_be_visible()
        expect(question.get_by_text("Right.")).to_be_hidden()
        page.keyboard.press("Tab")
        expect(right).to_be_focused()
        page.keyboard.press("Space")
        expect(question.get_by_text("Right.")).to_be_visible()
        question.evaluate("node => node.closest('article').replaceChildren(node)")
        assert accessibility_faults(page).keys() <= {"page-has-heading-one"}

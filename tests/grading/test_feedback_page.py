"""What a student's feedback page shows of answers, comments and questions."""

import html

import pytest
from nbformat.v4 import new_markdown_cell

from autograder.course.assignment import load_assignment
from autograder.course.safe_html import typed
from tests.browser import local_page, needs_chromium
from tests.courses import PCA, edit_source, grade, hand_in, mark, new_course, scores, solved

LONG = " + ".join(f"x_{{{i}}}^2" for i in range(40))


@pytest.mark.parametrize(
    "text",
    [
        "X*W and Z*W.T",
        "$1 here and $2",
        "between $5-$10, or US$3 and US$4",
        "__init__ and **kwargs and a**2 + b**2",
        "# of rows\n\n\n1) first\n   * second\n---\n> third",
        r"C:\data\_new, \*, \$x\$ and &lt;",
        "<b>k <= d</b> [a](b) `c`",
    ],
)
def test_text_is_shown_as_typed(text):
    shown = str(typed(text)).replace("<br>", "\n")
    assert "<" not in shown
    assert html.unescape(shown) == text


@pytest.mark.parametrize("formula", ["$k < d$", "$2k$", "$$ a*b $$", "$$\na\n+ b\n$$"])
def test_a_formula_is_rendered_beside_a_price(formula):
    shown = typed(f"$1 for {formula}, and $2.")
    assert shown.count("<math") == 1
    assert shown.startswith("$1 for <span")
    assert shown.endswith("</span>, and $2.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("above", "title"),
    [
        ("```python\n# a comment\n```", "Question: known faces and strangers"),
        ("# One\n\n### **Why** is `k` small? (2 points)\nSay why.", "Why is k small?"),
        ("Underlined\n---", "Underlined"),
    ],
)
def test_a_written_question_has_the_nearest_heading_that_students_saw(tmp_path, above, title):
    def edit(notebook):
        ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in notebook.cells]
        notebook.cells[ids.index("strangers")].source = "# The model answer"
        notebook.cells.insert(ids.index("strangers"), new_markdown_cell(above))

    edit_source(course := new_course(tmp_path), edit)
    assert [q.title for q in load_assignment(course, PCA).questions] == [""] * 5 + [title]


@pytest.mark.slow
@needs_chromium
def test_feedback_on_a_phone(tmp_path):
    course = new_course(tmp_path / "course")
    essay = f"I use X*W and Z*W.T, as $k < d$. So ${LONG}$ and\n\n$${LONG}$$"
    grade(course, hand_in(tmp_path / "class", synthetic=solved(essay=essay)))
    comment = "X*W and Z*W.T cost $1 here and $2 there.\n  Second line."
    mark(course, "synthetic", 2, f"{comment}\n${LONG}$")
    grade(course)
    assert scores(course)["synthetic"]["strangers"] == "2"
    with local_page() as page:
        page.set_viewport_size({"width": 375, "height": 700})
        page.goto(course.feedback(PCA, "synthetic").as_uri())
        question = page.locator("section").last
        assert question.locator("h2 strong").inner_text() == "Question: known faces and strangers"
        assert "I use X*W and Z*W.T, as" in question.inner_text()
        assert comment in question.inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        scrolls = "formulas => formulas.map(f => f.scrollWidth > f.clientWidth + 10)"
        assert page.locator(".math").evaluate_all(scrolls) == [False, True, True, True]

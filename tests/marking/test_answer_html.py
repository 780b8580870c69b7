"""The files that a marker is offered beside a written answer."""

import re

import pytest

from autograder.course.assignment import load_assignment
from autograder.course.gradebook.ledger import open_ledger
from autograder.marking.answer_html import answer_html
from tests.courses import PCA
from tests.marking.support import STUDENTS

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("marking")]


def test_a_named_file_is_offered_unless_it_is_shown_as_a_picture(course):
    assignment, student = load_assignment(course, PCA), STUDENTS[-1]
    (course.submitted(PCA, student) / "my proof.pdf").write_bytes(b"%PDF")
    with open_ledger(assignment) as ledger:
        result = ledger.results()[student]
    question = assignment.questions[-1]
    for text, offered in {
        "It is in my proof.pdf.": ["my proof.pdf"],
        "By induction (see my proof.pdf).": ["my proof.pdf"],
        "[The proof](my%20proof.pdf)": ["my proof.pdf"],
        "![A browser cannot show this](my proof.pdf)": ["my proof.pdf"],
        "![s](sketch.jpg)": [],
    }.items():
        result.answers[question.key] = text
        assert re.findall('download="(.*?)"', answer_html(assignment, question, result)) == offered

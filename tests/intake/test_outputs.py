import html
import io
import re
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.spreadsheet import csv_bytes, inert_html
from autograder.intake.feedback_zip import Feedback, write_feedback_zip
from tests.intake.support import cells, read, students, zipped


@pytest.mark.parametrize(
    ("system", "upload", "expected"),
    [
        ("canvas", "libo_LATE_7_99_a_1.ipynb", "libo_LATE_7_99_feedback.ipynb"),
        ("canvas", "libo_7_99_a.html", "libo_7_99_feedback.html"),
        ("canvas", "libo_7_99_a.pdf", None),
        ("canvas", "team_1_1001_5001_a.ipynb", "team_n1_1001_5001_feedback.ipynb"),
        (
            "moodle",
            "B_L_7_assignsubmission_file/a.ipynb",
            "B L_7_assignsubmission_file/feedback.html",
        ),
        (
            "brightspace",
            "7-9 - Bo - Oct 1, 2025 120 AM/a.ipynb",
            "7-9 - Bo - Oct 1, 2025 120 AM - feedback.html",
        ),
        (
            "moodle",
            "B_7_assignsubmission_file_/a.ipynb",
            "B_7_assignsubmission_file_/feedback.html",
        ),
        ("blackboard", "A_bo_attempt_2025-10-01-00-00-00_a.ipynb", None),
        ("canvas", "libo_7_text.html", None),
        ("canvas", "bo.ipynb", None),
    ],
)
def test_feedback_goes_under_the_uploads_own_prefix(tmp_path, system, upload, expected):
    (student,) = students(read(tmp_path, [upload]))
    target = tmp_path / "feedback.zip"
    included = write_feedback_zip(system, target, [feedback(student)])
    assert bool(included) == target.exists() == bool(expected)
    if expected:
        assert unzipped(target) == {expected: b"cells" if "ipynb" in expected else b"page"}


def feedback(student):
    return Feedback(student, lambda: b"page", lambda: b"cells")


def unzipped(file):
    with ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_canvas_feedback_is_of_the_kind_that_was_uploaded(tmp_path):
    uploads = ["al_7_98_a.ipynb", "al_7_99_a.pdf", ("bo_8_97_a.zip", zipped(["a.ipynb"]))]
    target = tmp_path / "feedback.zip"
    write_feedback_zip("canvas", target, map(feedback, students(read(tmp_path, uploads))))
    files = unzipped(target)
    assert unzipped(io.BytesIO(files.pop("bo_8_97_feedback.zip"))) == {"feedback.html": b"page"}
    assert files == {"al_7_98_feedback.ipynb": b"cells"}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text('=+-@ \t\n;"a', max_size=6))
def test_html_that_goes_back_shows_the_same_and_calls_no_function(text):
    ((cell,),) = cells(csv_bytes([[inert_html(text + "F(1)")]]))
    assert html.unescape(cell) == text + "F(1)"
    assert not any(re.match(r" *[=+\-@]", part) for part in re.split(r"[;\t\r\n]", cell))


def test_numbers_keys_and_commas_stay_intact():
    row = ["-ada", -1.5, "-2", "-", None, 'Li, "Bo"', "#12"]
    assert cells(csv_bytes([row], key_columns=[0])) == [["-ada", "-1.5", "-2", "-", "", *row[5:]]]
    assert cells(csv_bytes([["=A(1)", "-ada"]], key_columns=[0])) == [["'=A(1)", "'-ada"]]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text('=+-@ \t\r\n;"a', max_size=6))
def test_no_formula_starts_a_cell_whatever_the_separator(text):
    ((cell,),) = cells(csv_bytes([[text + "F(1)"]]))
    assert cell.replace("'", "") == text + "F(1)"
    assert not any(re.match(r" *[=+\-@]", part) for part in re.split(r"[;\t\r\n]", cell))

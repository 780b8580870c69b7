import re
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.spreadsheet import csv_bytes
from autograder.intake.feedback_zip import write_feedback_zip
from tests.intake.support import cells, read, students


@pytest.mark.parametrize(
    ("system", "upload", "expected"),
    [
        ("canvas", "libo_LATE_7_99_a_1.ipynb", "libo_LATE_7_99_feedback.html"),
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
    page, target = tmp_path / "page.html", tmp_path / "feedback.zip"
    page.write_text("well done")
    assert (
        write_feedback_zip(system, target, [(student, page)]) == target.exists() == bool(expected)
    )
    if expected:
        with ZipFile(target) as archive:
            assert {name: archive.read(name) for name in archive.namelist()} == {
                expected: b"well done"
            }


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

"""A course folder of each released format opens whole. Never rebuild a folder in `formats/`."""

import shutil
from pathlib import Path

import pytest

from autograder.course.folder import FORMAT, Course
from tests.courses import PCA, feedback, grade, scores


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_course_keeps_its_scores_marks_and_attempts(tmp_path, version):
    shutil.unpack_archive(Path(__file__).with_name("formats") / f"{version}.zip", tmp_path)
    course = Course(tmp_path)
    before, originals = scores(course), set(course.originals(PCA).rglob("*"))
    grade(course)
    kept = ("status", "strangers", "total", "late_penalty", "final", "name")
    for student, row in scores(course).items():
        assert [row[key] for key in kept] == [before[student][key] for key in kept]
    assert scores(course).keys() == before.keys() == {"first", "second"}
    assert before["first"]["final"] == "13.9"
    assert "Well argued." in feedback(course, "first")
    assert "changed after it was marked" in scores(course)["second"]["notes"]
    assert set(course.originals(PCA).rglob("*")) == originals

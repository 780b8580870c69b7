"""A course folder of each released format opens whole. Never rebuild a folder in `formats/`."""

import shutil

import pytest

from autograder.commands.init import create_course
from autograder.course.folder import FORMAT, Course
from tests.courses import FORMATS, PCA, feedback, grade, hand_in, new_course, scores, solved

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("stored", ["1-own-spec", *map(str, range(2, FORMAT + 1))])
def test_a_course_with_its_own_spec_regrades_to_the_same_scores_and_marks(tmp_path, stored):
    shutil.unpack_archive(FORMATS / f"{stored}.zip", tmp_path)
    course = Course(tmp_path)
    before = scores(course)
    assert f"{len(before)} run now" in grade(course, "--force")
    assert scores(course) == before
    assert [before["first"][key] for key in ("whiten", "choose_k", "final")] == ["2", "1.5", "16.1"]
    assert course.check_format() == FORMAT


def test_an_earlier_course_keeps_its_assignment_and_the_inputs_that_its_handout_had(tmp_path):
    shutil.unpack_archive(FORMATS / "2.zip", tmp_path / "old")
    old, new = Course(tmp_path / "old"), new_course(tmp_path / "new")
    source = (old.source(PCA) / f"{PCA}.ipynb").read_bytes()
    assert create_course(old.root, [PCA])[1] == [PCA]
    assert (old.source(PCA) / f"{PCA}.ipynb").read_bytes() == source
    # This is wrong only where the total rounds to just below 1, which the old handout left open.
    answer = "def choose_k(r, fraction):\n    return np.argmax(np.cumsum(r) >= fraction) + 1"
    work = hand_in(tmp_path / "class", third=solved(choose_k=answer))
    for course in (old, new):
        grade(course, work)
    assert float(scores(new)["third"]["choose_k"]) < float(scores(old)["third"]["choose_k"]) == 2


def test_format_1_keeps_its_scores_marks_and_attempts(tmp_path):
    shutil.unpack_archive(FORMATS / "1.zip", tmp_path)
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

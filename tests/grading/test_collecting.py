"""Which attempt counts, over several downloads. Nothing is run."""

import zipfile
from datetime import UTC, datetime

import pytest

from autograder.commands.release import release
from autograder.commands.synthetic_class import saved
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.result import Result
from autograder.course.submission import read_submission
from autograder.grading.scoring import finish, read_scores
from autograder.intake.collect import SCRATCH, collect
from autograder.repair.choose import choose
from autograder.repair.draft import Draft
from autograder.repair.steps import repair
from autograder.repair.template import template_of
from tests.courses import PCA, hand_in, new_course, position, sheet, solved, submit

A, B = (saved(solved(essay=text)) for text in ("First thoughts.", "Second thoughts."))
MOODLE = "Ann Synthetic_7_assignsubmission_file/pca.ipynb"


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path / "course", names=[PCA, "02-kmeans"])


def collect_from(course, path):
    assignment = load_assignment(course, PCA)
    return collect(assignment, path, lambda files: choose(assignment, files))


def take(course, files, day=1):
    with zipfile.ZipFile(path := course.root.parent / "download.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2027, 2, day, 0, 0, 0)), content)
    return collect_from(course, path)


def current(course):
    (student,) = course.students(PCA)
    return read_submission(course, PCA, student)


def counted(course):
    return current(course).files[f"{PCA}.ipynb"].read_bytes()


def test_another_assignment_s_download_changes_nothing(course):
    files = {f"synthetic_{n}_{n}0_hw.ipynb": saved(solved("02-kmeans")) for n in range(1, 4)}
    with pytest.raises(UserError, match="holds work for 02-kmeans"):
        take(course, files)
    assert not course.originals(PCA).exists()


def test_nothing_unpacked_is_left_in_the_course(course):
    (course.root / SCRATCH).write_bytes(b"left by a run that was killed")
    take(course, {MOODLE: A})
    assert counted(course) == A and not (course.root / SCRATCH).exists()
    with pytest.raises(UserError, match="no submissions"):
        take(course, {"notes.txt": b"text"})
    assert not (course.root / SCRATCH).exists()


def test_moodle_downloads_are_ordered_by_their_dates(course):
    take(course, {MOODLE: B}, day=5)
    assert take(course, {MOODLE: A}, day=2).outdated
    assert counted(course) == B
    take(course, {MOODLE: A}, day=6)
    take(course, {MOODLE: B}, day=7)
    assert counted(course) == B


def test_a_mended_copy_outlasts_the_same_upload(course, tmp_path):
    take(course, {"synthetic_LATE_1_10_pca.ipynb": A[:500]})
    mended = hand_in(tmp_path / "mended", **{course.students(PCA)[0]: A})
    collect_from(course, mended)
    assert current(course).receipt.late
    take(course, {"synthetic_1_10_pca.ipynb": A[:500]})
    assert (counted(course), current(course).receipt.late) == (A, False)
    take(course, {"synthetic_1_11_pca-1.ipynb": B, "synthetic_1_12_helpers-1.py": b""})
    assert counted(course) == B
    assert "helpers.py" in current(course).files


def test_editing_a_notebook_keeps_the_clock_time(course):
    take(course, {"HW_synthetic_attempt_2027-02-01-23-30-00_pca.ipynb": A})
    submit(course, "synthetic", B)
    assert current(course).handed_in == datetime(2027, 2, 1, 23, 30)


@pytest.mark.parametrize(
    "stamp",
    ["2027-02-01 23:30:00.0 UTC", "2027-02-02 00:30:00 +01:00", "2027-02-01T18:30-05:00", ""],
)
def test_nbgrader_s_time_stamps(course, stamp):
    submit(course, "synthetic", A)
    (course.submitted(PCA, "synthetic") / "timestamp.txt").write_text(stamp)
    found = current(course)
    expected = (datetime(2027, 2, 1, 23, 30, tzinfo=UTC), False) if stamp else (None, True)
    assert (found.handed_in, found.receipt.late) == expected


def test_a_copy_of_the_source_is_never_released(course):
    source = (course.source(PCA) / f"{PCA}.ipynb").read_bytes()
    for name in (f"{PCA}.ipynb.bak", "export.html", f"{PCA}.pdf"):
        (course.source(PCA) / name).write_bytes(b"%PDF" if "pdf" in name else source)
    (course.source(PCA) / "extra.csv").write_text("1,2")
    with zipfile.ZipFile(release(course, PCA)) as handout:
        names = {name.partition("/")[2] for name in handout.namelist() if "labkit" not in name}
    assert names == {f"{PCA}.ipynb", f"{PCA}.checks"}
    (course.source(PCA) / f"{PCA}-Copy1.ipynb").write_bytes(source)
    with pytest.raises(UserError, match="Move 03-pca-Copy1"):
        release(course, PCA)


def test_a_mark_on_an_exercise_belongs_to_its_helpers_too(course):
    def texts(helper):
        notebook = solved(choose_k="def choose_k(ratios, fraction):\n    return helper(ratios)")
        notebook.cells[position(notebook, "pca_fit-answer")].source += f"\n\n{helper}"
        notebook, result = (
            repair(Draft(notebook, template_of(sheet()))).notebook,
            Result("synthetic", ""),
        )
        read_scores(sheet(), notebook, {}, result)
        finish(load_assignment(course, PCA), [notebook], result)
        return result.texts

    before, after = texts("def helper(r): return 1"), texts("def helper(r): return 2")
    assert before[f"{PCA}/choose_k"] != after[f"{PCA}/choose_k"]
    assert before[f"{PCA}/pca_transform"] == after[f"{PCA}/pca_transform"]

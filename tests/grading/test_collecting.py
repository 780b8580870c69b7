"""Which attempt counts, over several downloads. Nothing is run."""

import collections
import zipfile
from datetime import UTC, datetime

import pytest

from autograder.commands.release import release
from autograder.commands.summaries import download_summary
from autograder.commands.synthetic_class import saved
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.files import mirror
from autograder.course.result import Result
from autograder.course.settings import read_settings
from autograder.course.submission import read_submission
from autograder.grading.scoring import finish, read_scores
from autograder.intake.collect import SCRATCH, collect
from autograder.repair.choose import choose
from autograder.repair.draft import Draft
from autograder.repair.steps import repair
from autograder.repair.template import template_of
from autograder.results.lateness import Deadlines, Hold
from labkit.checking.verdict import Status, Verdict
from tests.courses import PCA, hand_in, new_course, position, sheet, solved, submit
from tests.intake.support import zipped

pytestmark = pytest.mark.slow

A, B = (saved(solved(essay=text)) for text in ("First thoughts.", "Second thoughts."))
POLICY = f'[late]\npercent_per_day = 10\n[assignments.{PCA}]\ndue = "2027-02-01 23:59"\n'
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
    fixed = hand_in(tmp_path / "fixed", **{course.students(PCA)[0]: A})
    collect_from(course, fixed)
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
    [
        *("2027-02-01 23:30:00.0 UTC", "2027-02-02 00:30:00 +01:00", "2027-02-01T18:30-05:00"),
        *("2027-02-01 18:30:00 -0500", "2027-02-01 18:30:00 EST", "2027-02-01 23:30"),
        "2027-02-01 15:30:00.000000 America/Los_Angeles",
    ],
)
def test_nbgrader_s_time_stamps(course, stamp):
    submit(course, "synthetic", A)
    (course.submitted(PCA, "synthetic") / "timestamp.txt").write_text(stamp)
    assert current(course).handed_in == datetime(2027, 2, 1, 23, 30, tzinfo=UTC)


@pytest.mark.parametrize("stamp", ["", "27-02-01 23:30", "01/02/2027", "2027-02-01 23:30:00 PDT"])
def test_a_time_stamp_without_one_reading_is_held(course, stamp):
    submit(course, "synthetic", A)
    (course.submitted(PCA, "synthetic") / "timestamp.txt").write_text(stamp)
    assert lateness(course).hold is Hold.UNREADABLE_TIME


def lateness(course, more=""):
    course.settings_file.write_text(POLICY + more)
    submission = current(course)
    return Deadlines(read_settings(course), PCA, [submission.student]).lateness(submission)


def fix(course, content):
    (student,) = course.students(PCA)
    folder = hand_in(course.root.parent / "fixed", **{student: content})
    return collect_from(course, folder / f"{student}.ipynb")


@pytest.mark.parametrize("came", ["lms", "folder", "submitted"])
def test_a_fixed_copy_keeps_its_lateness_and_outlasts_the_usual_command(course, came):
    files = {"pca.ipynb": A[:500], "helpers.py": b"x = 1"}
    prefix = "HW_ann_attempt_2027-02-04-12-00-00_" if came == "lms" else "ann/"
    download = {prefix + name: content for name, content in files.items()}
    more = 'handed_in = {ann = "2027-02-04 12:00"}' * (came == "folder")
    if came == "submitted":
        mirror(course.submitted(PCA, "ann"), files | {"timestamp.txt": b"2027-02-04 12:00:00 UTC"})
    else:
        take(course, download)
    fix(course, A)
    if came != "submitted":
        assert take(course, download).outdated == {"ann"}
    assert (counted(course), lateness(course, more).told) == (A, "3 days late")
    assert "helpers.py" in current(course).files


def test_a_folder_stays_with_the_new_work_until_the_old_file_is_given_by_itself(course):
    for content in (A, B):
        take(course, {"ann.ipynb": content})
    told = "\n".join(download_summary(take(course, {"ann.ipynb": A})))
    assert counted(course) == B and "already counts for: ann" in told and "by itself" in told
    fix(course, A)
    take(course, {"ann.ipynb": B})
    assert counted(course) == A


@pytest.mark.parametrize(
    "stem",
    [
        "03-pca",
        "03-pca (1)",
        "Copy of 03-pca",
        "03-pca-Copy1",
        "03_PCA-2",
        "pca",
        "hw3",
        "Untitled7",
    ],
)
def test_a_name_that_names_no_student_is_refused(course, tmp_path, stem):
    folder = hand_in(tmp_path / "mail", **{stem: A})
    with pytest.raises(UserError, match=r"Rename it <student>\.ipynb"):
        collect_from(course, folder / f"{stem}.ipynb")
    assert not course.students(PCA)
    students = ["03-pca-ann", "3", "03-pca 20271234", "de", "hw12", "12345"]
    collected = collect_from(course, hand_in(folder, **dict.fromkeys(students, A)))
    assert course.students(PCA) == sorted(students)
    assert f"{stem}.ipynb: this name does not say" in "\n".join(download_summary(collected))


NOTEBOOK_THEN_PDF = {
    "brightspace": ("1-2 - Ann - Feb 1, 2027 1158 PM - ", "1-2 - Ann - Feb 2, 2027 1200 AM - "),
    "blackboard": ("A_b_attempt_2027-02-01-23-58-00_", "A_b_attempt_2027-02-02-00-00-00_"),
    "canvas": ("ann_1_10_", "ann_LATE_1_11_"),
    "moodle": ("Ann_7_assignsubmission_file/",) * 2,
    "folder": ("ann/",) * 2,
}


@pytest.mark.parametrize("system", NOTEBOOK_THEN_PDF)
@pytest.mark.parametrize("downloads", [["01"], ["0", "01"], ["0", "1"], ["0", "1", "0", "1"]])
def test_a_later_attempt_with_no_notebook_is_put_beside_it(course, system, downloads):
    first, second = NOTEBOOK_THEN_PDF[system]
    files = [(f"{first}pca.ipynb", A), (f"{second}essay.pdf", b"%PDF")]
    for download in downloads:
        take(course, dict(files[int(n)] for n in download), day=1 + int(download[-1]))
    assert set(current(course).files) == {f"{PCA}.ipynb", "essay.pdf"}
    assert counted(course) == A
    # The PDF is late, where the LMS tells, so a person decides which time counts.
    holds = {"moodle": Hold.TIME_NOT_READ, "folder": None}
    assert lateness(course).hold is holds.get(system, Hold.LATE_FILE)
    if system not in ("canvas", "moodle"):
        assert lateness(course, f"extensions = {{{course.students(PCA)[0]} = 1}}").share == 0


def test_a_new_notebook_ends_the_doubt_about_a_late_file(course):
    take(course, {"ann_1_10_pca.ipynb": A, "ann_LATE_1_11_essay.pdf": b"%PDF"})
    take(course, {"ann_1_12_pca-1.ipynb": B})
    assert (counted(course), lateness(course).share) == (B, 0)


def test_a_notebook_that_is_downloaded_after_the_later_pdf_still_counts(course):
    first, second = NOTEBOOK_THEN_PDF["brightspace"]
    take(course, {f"{second}essay.pdf": b"%PDF"})
    take(course, {f"{first}pca.ipynb": A})
    assert set(current(course).files) == {f"{PCA}.ipynb", "essay.pdf"}


@pytest.mark.parametrize("name", ["work.zip", "work.rar", "pca.ipynb"])
def test_a_later_attempt_that_may_be_a_notebook_counts(course, name):
    first, second = NOTEBOOK_THEN_PDF["brightspace"]
    take(course, {f"{first}pca.ipynb": A, second + name: b"damaged"})
    assert [file.read_bytes() for file in current(course).files.values()] == [b"damaged"]


def test_attempts_whose_order_cannot_be_read_are_held(course):
    stamps = {"31.01.2027 1200": A, "03.02.2027 1200": B}
    collected = take(course, {f"1-2 - Ann - {at}/pca.ipynb": work for at, work in stamps.items()})
    assert "03.02.2027 1200" in "\n".join(download_summary(collected))
    assert lateness(course).hold is Hold.UNREADABLE_TIME
    assert current(course).receipt.set_aside == ["pca.ipynb"]


@pytest.mark.parametrize("damage", [b"", b"{}", b"[]", b'{"student": 1}', b"\xff", None])
def test_a_lost_receipt_holds_the_grade_until_the_time_is_known(course, damage):
    old, new = ({f"ann_{at}_pca.ipynb": work} for at, work in [("1_10", A), ("LATE_1_11", B)])
    take(course, old)
    take(course, new)
    file = course.originals(PCA) / "ann-1" / "receipt.json"
    file.unlink() if damage is None else file.write_bytes(damage)
    assert lateness(course).hold is Hold.LOST_RECEIPT
    assert lateness(course, 'handed_in = {ann-1 = "2027-02-02"}').told == "1 day late"
    take(course, old)
    assert (counted(course), lateness(course).hold) == (B, Hold.LOST_RECEIPT)
    take(course, new)
    assert (counted(course), lateness(course).hold) == (B, Hold.NO_TIME)


def test_a_lost_receipt_makes_no_second_student_and_undoes_no_fix(course):
    take(course, {MOODLE: A[:500]})
    fix(course, A)
    (course.originals(PCA) / "Ann-Synthetic" / "receipt.json").write_text("")
    take(course, {MOODLE: A[:500]})
    assert (counted(course), current(course).student.keys["participant"]) == (A, "7")


def test_files_that_may_hold_work_are_named_when_they_are_set_aside(course):
    (course.source(PCA) / "data.csv").write_text("1")
    course.settings_file.write_text(f'[assignments.{PCA}]\nfiles = ["data.csv"]')
    harmless = ["labkit/a.py", f"{PCA}.checks", "data.csv", "__pycache__/a.pyc", ".git/HEAD"]
    files = {f"{folder}/{name}": b"1" for name in harmless for folder in ("work", "handout")}
    files |= {"work/pca.ipynb": A, "work/.ipynb_checkpoints/pca-checkpoint.ipynb": B}
    files |= {"work/old/same.ipynb": A, f"handout/{PCA}.ipynb": saved(sheet().student)}
    take(course, {"ann.zip": zipped(files.items())})
    assert current(course).receipt.set_aside == []
    files |= {"work/old/other.ipynb": B, "work/cut.ipynb": A[:500], "essay.pdf": b"1"}
    files |= {f"work/{name}": b"1" for name in [*map("{:03}.png".format, range(200)), "z.py"]}
    told = "\n".join(download_summary(take(course, {"ann.zip": zipped(files.items())})))
    expected = ["199.png", "cut.ipynb", "essay.pdf", "other.ipynb"]
    assert sorted(current(course).receipt.set_aside) == expected
    assert all(name in told for name in expected) and "z.py" in current(course).files
    fix(course, B)
    assert current(course).receipt.set_aside == []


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
        verdicts = collections.defaultdict(lambda: Verdict("", Status.PASSED))
        read_scores(sheet(), notebook, verdicts, result, {})
        finish(load_assignment(course, PCA), [notebook], result)
        return result.texts

    before, after = texts("def helper(r): return 1"), texts("def helper(r): return 2")
    assert before[f"{PCA}/choose_k"] != after[f"{PCA}/choose_k"]
    assert before[f"{PCA}/pca_transform"] == after[f"{PCA}/pca_transform"]

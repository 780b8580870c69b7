"""`lowrank new`, and an assignment that is kept in Markdown."""

import re
import shutil
import sys
import zipfile
import zlib

import nbformat
import pytest

import solutions
from autograder.commands import gradescope
from autograder.commands.init import create_course
from autograder.commands.new import start_assignment
from autograder.commands.release import release
from autograder.commands.synthetic_class import answered
from autograder.course.assignment import load_assignment
from autograder.course.built_notebook import notebook_file, write_built
from autograder.course.cells import spec_test_source
from autograder.course.cells import tested_editions as editions_of
from autograder.course.errors import UserError
from autograder.course.files import files_in, write_whole
from autograder.course.folder import SEED_FILE, Course
from autograder.exercises import Exercise
from autograder.specs.catalogue import course_exercises
from autograder.specs.own_assignment import build_notebook
from labkit.checking import recording, wire
from labkit.checking.calling import call
from tests.courses import (
    ENVIRONMENT,
    edit_source,
    feedback,
    grade,
    hand_in,
    lowrank,
    position,
    run,
    scores,
    sheet,
)
from tests.exercises.harness import recorded
from tests.test_manual import ROOT, blocks

NAME, EXERCISE = "hw-1", "rescale_hw_1"
OPENING = '<!-- #region question="outlier" points=2 -->'
CLOSING = "<!-- #endregion -->"


@pytest.fixture
def bare(tmp_path):
    (tmp_path / "course" / "source").mkdir(parents=True)
    (tmp_path / "course" / SEED_FILE).write_text("a seed")
    return Course(tmp_path / "course")


@pytest.fixture
def course(bare):
    start_assignment(bare, NAME)
    return bare


def replace(file, old, new):
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def refused(course, action, *arguments):
    """Return the message of an action that must fail and change nothing."""

    def contents():
        found = files_in(course.root)
        return {name: file.read_bytes() for name, file in found.items() if name != ".lock"}

    before = contents()
    with pytest.raises(UserError) as error:
        action(course, *arguments)
    assert contents() == before
    return str(error.value)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((name, "cannot be the name") for name in ["", "a b", "../x", ".x", "é", "x" * 41, "x\n"]),
        (NAME, "is taken"),
        ("HW-1", "is taken"),
        ("03-pca", "Low Rank's own"),
        ("hw_1", "both declare rescale_hw_1"),
    ],
)
def test_a_bad_name(course, name, cause):
    assert cause in refused(course, start_assignment, name)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (f'"{EXERCISE}" points=2', '"other" points=2', "line 23: no spec declares other"),
        *(
            ('"outlier" points=2', f'"outlier" {points}', "points as a number")
            for points in ["points=two", 'points="2"', "points=-1", "points=1,5", "points=true", ""]
        ),
        ('"outlier" points=2', '"outlier" points=2 bonus=1', "cannot have `bonus`"),
        ('"outlier"', f'"{EXERCISE}"', "is already used at"),
        ('"outlier"', '"an outlier"', "A name is in quotes"),
        (CLOSING, f"{CLOSING}\n\n{OPENING}\nAgain.\n{CLOSING}", '"outlier" is already used'),
        (CLOSING, "", "line 31: <!-- #region"),
        (CLOSING, f'\n<!-- #region question="b" points=1 -->\nB.\n{CLOSING}', "is not closed"),
        ("points=2\n```", "points=2", "line 23: ```python exercise"),
        ("points=2\n```", "points=2\nx = 1\n```", "Leave this block empty"),
        (
            "## Question",
            "```python\nx = 1\n\n```python\ny = 2\n```\n## Q",
            "line 26: ```python is not",
        ),
        ("question=", "questoin=", "A region holds a written question"),
        ("exercise=", "exercize=", "cannot have `exercize`"),
        ("```python exercise", "``` exercise", "students would read"),
        ("<!-- #region", "<!-- region", "line 31: students would read"),
        (OPENING, f"  {OPENING}", "students would read"),
        (OPENING, "", "students would read"),
        ("from labkit import check", "", "does not import `check`"),
    ],
)
def test_a_mistake_in_the_markdown(course, old, new, cause):
    replace(course.markdown(NAME), old, new)
    told = refused(course, release, NAME)
    assert str(course.markdown(NAME)) in told
    assert cause in told


def test_windows_text_a_header_and_repeated_text_are_read(course):
    file, cells = course.markdown(NAME), build_notebook(course, NAME).cells
    header = "\ufeff---\njupyter:\n  jupytext:\n    formats: md\n---\n\n"
    file.write_text(header + file.read_text("utf-8"), "utf-8", newline="\r\n")
    assert build_notebook(course, NAME).cells == cells
    replace(file, CLOSING, CLOSING + "\n\nSame.\n\n\nSame.\n\n```bash\nls\n```\n")
    cells = build_notebook(course, NAME).cells
    assert len({cell.id for cell in cells}) == len(cells)
    assert [cell.cell_type for cell in cells if "```bash" in cell.source] == ["markdown"]


def test_a_name_of_ours_is_free_until_the_course_would_test_both(course):
    """So an upgrade that brings new exercises cannot stop a course that had their names first."""
    for file in (course.markdown(NAME), course.exercises / f"{NAME}.py"):
        replace(file, EXERCISE, "standardize")
    write_built(course, NAME, build_notebook(course, NAME))
    [spec] = course_exercises(course.exercises, {"standardize": 1}).values()
    assert spec.reference is not solutions.standardize
    with pytest.raises(UserError, match=f"05-isometry was not added, because your {NAME} has"):
        create_course(course.root, ["05-isometry"])
    assert course.assignments() == [NAME]


def test_a_new_spec_cannot_replace_one_of_ours(course):
    write_whole(
        notebook_file(course, "05-isometry"), nbformat.writes(sheet("05-isometry").instructor)
    )
    for file in (course.markdown(NAME), course.exercises / f"{NAME}.py"):
        replace(file, EXERCISE, "standardize")
    assert "would replace it" in refused(course, release, NAME)
    with pytest.raises(UserError, match=r"hw-1\.py declares standardize"):
        course_exercises(course.exercises, {"standardize": 1})
    (course.exercises / f"{NAME}.py").unlink()
    assert "standardize" in [cell.id for cell in build_notebook(course, NAME).cells]


def test_an_assignment_keeps_the_edition_of_a_spec_that_it_was_built_with(course):
    (course.exercises / f"{NAME}.py").unlink()
    replace(course.markdown(NAME), EXERCISE, "standardize")
    notebook = build_notebook(course, NAME)
    assert editions_of(notebook.cells) == {"standardize": 2}
    for cell in notebook.cells:
        cell.source = cell.source.replace(", edition=2", "")
    write_built(course, NAME, notebook)
    assert editions_of(build_notebook(course, NAME).cells) == {"standardize": 1}


@pytest.mark.slow
def test_the_edition_that_was_released_outlives_the_notebook(course):
    def set_test(edition):
        def change(notebook):
            cell = notebook.cells[position(notebook, "standardize")]
            cell.source = spec_test_source("standardize", edition)

        edit_source(course, change, NAME)

    (course.exercises / f"{NAME}.py").unlink()
    replace(course.markdown(NAME), EXERCISE, "standardize")
    write_built(course, NAME, build_notebook(course, NAME))
    set_test(edition=1)
    release(course, NAME)
    notebook_file(course, NAME).write_text("damaged")
    assert editions_of(build_notebook(course, NAME).cells) == {"standardize": 1}
    notebook_file(course, NAME).unlink()
    added = '```python exercise="center" points=1\n```'
    replace(course.markdown(NAME), CLOSING, f"{CLOSING}\n\n{added}")
    release(course, NAME)
    assert load_assignment(course, NAME).editions == {"standardize": 1, "center": 2}
    set_test(edition=2)  # as the manual says, to move on purpose
    assert editions_of(build_notebook(course, NAME).cells) == {"standardize": 2, "center": 2}


def test_an_exercise_of_another_assignment_is_refused(course):
    start_assignment(course, "hw2")
    replace(course.markdown("hw2"), "rescale_hw2", EXERCISE)
    assert f"is an exercise of {NAME}" in refused(course, release, "hw2")


def test_a_broken_draft_stops_only_its_own_assignment(course):
    _, specs = start_assignment(course, "hw2")
    replace(specs, "allows=[]", 'allows=["solutions"]')
    assert "hw2.py, line 31, could not be loaded" in refused(course, release, "hw2")
    assert list(course_exercises(course.exercises, {EXERCISE: 1})) == [EXERCISE]


def test_an_edit_of_the_markdown_is_not_ignored(course):
    replace(course.markdown(NAME), "1 point: the other", "1 point: all other")
    assert f"lowrank release {NAME}" in refused(course, load_assignment, NAME)
    assert "lowrank release" in refused(course, lambda c: gradescope.run(NAME, c.root))


def test_an_edit_of_the_notebook_is_not_lost(course):
    def run_it(notebook):
        notebook.cells[1].execution_count = 1
        notebook.cells[4].metadata.collapsed = True
        notebook.cells.append(nbformat.v4.new_code_cell(""))

    edit_source(course, run_it, NAME)
    assert load_assignment(course, NAME).points == 4
    edit_source(course, lambda notebook: notebook.cells[5].metadata.nbgrader.update(points=5), NAME)
    for action in (release, load_assignment):
        assert "has changes that are not in" in refused(course, action, NAME)
    course.markdown(NAME).unlink()
    assert load_assignment(course, NAME).points == 7


def test_a_copy_of_the_markdown_beside_the_notebook_is_given_to_no_one(course):
    shutil.copy(course.markdown(NAME), course.source(NAME))
    assert not load_assignment(course, NAME).files


@pytest.mark.slow
def test_a_release_that_fails_its_proof_keeps_the_notebook(course):
    test = '\n```python answer="a"\nx = 1\n```\n\n```python test="a" points=1\nassert x == 2\n```\n'
    replace(course.markdown(NAME), CLOSING, CLOSING + test)
    told = refused(course, release, NAME)
    assert "the model answer gets 0 of 1" in told
    assert str(course.markdown(NAME)) in told


@pytest.mark.slow
def test_from_new_to_grades_with_the_manual_s_examples(bare, tmp_path):
    course, manual = bare, ROOT / "docs" / "changing.md"
    lowrank("new", NAME, "--course", course.root)
    _, _, answer, test, spec = (code for _, code in blocks(manual, "python"))
    (course.exercises / "whiten.py").write_text(spec)
    replace(course.exercises / f"{NAME}.py", "allows=[]", 'allows=["sklearn"]')
    plain = f'```python answer="v"\n{answer}```\n\n```python test="v" points=1\n{test}```\n'
    replace(course.markdown(NAME), CLOSING, f"{CLOSING}\n{blocks(manual, 'markdown')[0][1]}{plain}")
    notebook_file(course, NAME).unlink()
    release(course, NAME)
    with zipfile.ZipFile(course.handout(NAME)) as handout:
        handout.extractall(tmp_path / "student")
    folder = tmp_path / "student" / NAME
    given = b"".join(file.read_bytes() for file in files_in(folder).values())
    assert b"## Exercise 1: whiten (2 points)" in given
    for secret in (b"interquartile", b"1 point:", b"(X - low)", b"Add up the variances"):
        assert secret not in given

    (sheet,) = load_assignment(course, NAME).sheets
    borrow = "def {0}(X):\n    from sklearn.preprocessing import {1}\n    return {1}(X{2})"
    borrower = {
        f"{EXERCISE}-answer": borrow.format(EXERCISE, "minmax_scale", ""),
        "whiten-answer": borrow.format("whiten", "scale", ", with_mean=False"),
        "v-answer": answer,
    }
    mistaken = {f"{EXERCISE}-answer": f"def {EXERCISE}(X):\n    return (X - X.min()) / np.ptp(X)"}
    work = {"borrower": answered(sheet, borrower), "mistaken": answered(sheet, mistaken)}
    grade(course, hand_in(tmp_path / "class", **work), "--jobs", 1, name=NAME)
    found = {
        who: [row[EXERCISE], row["whiten"], row["v"]] for who, row in scores(course, NAME).items()
    }
    assert found == {"borrower": ["2", "0", "1"], "mistaken": ["0", "0", "0"]}
    assert "its own range" in feedback(course, "mistaken", NAME)

    # The student's two checks and stock nbgrader's hidden test agree with the grader.
    hand_in(folder, **{NAME: work["borrower"]})
    alone = {"cwd": folder, "env": ENVIRONMENT | {"PYTHONPATH": ""}}
    told = run([sys.executable, "-m", "labkit", f"{NAME}.ipynb"], fails=True, **alone)
    assert told.count("It uses scikit-learn") == 1
    code = "\n".join(borrower.values())
    code += "\nfrom labkit import check\nfrom autograder.hidden import hidden_test"
    for name in (EXERCISE, "whiten"):
        code += f"\ncheck({name})\nprint('points:', hidden_test('{name}'))"
    told = run([sys.executable, "-c", code], cwd=course.source(NAME))
    assert re.findall(r"It uses scikit-learn|points: \d", told) == [
        "points: 2",
        "It uses scikit-learn",
        "points: 0",
    ]


@pytest.mark.parametrize("allows", ["sklearn", ["scikit-learn"], ["solutions"]])
def test_a_wrong_list_of_allowed_packages(allows):
    with pytest.raises(ValueError, match="`allows`"):
        Exercise(abs, ["result"], "", list, allows=allows)


def test_an_allowed_package_must_exist(course):
    replace(course.exercises / f"{NAME}.py", "allows=[]", 'allows=["sklaern"]')
    assert "allows sklaern, which is not installed" in refused(course, release, NAME)


def test_solutions_is_never_allowed_and_a_missing_allowed_package_is_an_error():
    def lacking(name):
        raise ModuleNotFoundError(name=name)

    allows = ["sklearn", "solutions"]
    assert call(lacking, ["solutions"], allows=allows) == {"used": "solutions"}
    assert call(lacking, ["sklearn"], allows=allows)["error"] == "ModuleNotFoundError"


def test_checks_that_do_not_say_what_they_allow_still_load():
    (plain,) = wire.decode(zlib.decompress(recording.dump([recorded("center", "a")])))
    del plain["allows"]
    assert recording.load(zlib.compress(wire.encode([plain])))["center"].allows == []

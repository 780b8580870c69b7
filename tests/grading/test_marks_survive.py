"""Held work, overrides and marks, through the commands."""

import json
import shutil

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.course.folder import Course
from tests.courses import (
    PCA,
    feedback,
    grade,
    gradebook,
    hand_in,
    lowrank,
    mark,
    needs_confinement,
    new_course,
    position,
    scores,
    solved,
    table,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("marks")]
NEEDS_A_PACKAGE = "import absent\ndef choose_k(ratios, fraction):\n    return absent.k(ratios)"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("marks")
    course = new_course(root / "course")
    folder = hand_in(root / "class", steady=solved(), lacking=solved(choose_k=NEEDS_A_PACKAGE))
    hand_in(folder / "with-pdf", pca=solved(essay="YOUR ANSWER HERE"))
    (folder / "with-pdf" / "my answer.pdf").write_bytes(b"%PDF")
    told = grade(course, folder)
    mark(course, "steady", 2)
    mark(course, "lacking", 3)
    grade(course)
    return course, told


@pytest.fixture
def course(graded, tmp_path):
    return Course(shutil.copytree(graded[0].root, tmp_path / "course"))


def is_queued(course, student, cell):
    with gradebook(course) as book:
        return book.find_grade(cell, PCA, PCA, student).needs_manual_grade


def test_held_work_is_named_everywhere_until_a_person_scores_it(graded, course):
    reason = "choose_k is held: it needs a package"
    row = scores(course)["lacking"]
    assert (row["total"], row["final"]) == ("14", "") and reason in row["notes"]
    assert f"lacking: {reason}" in graded[1] and "`import absent` raised" in graded[1]
    assert reason in (course.results(PCA) / "report.html").read_text("utf-8")
    assert "not final" in feedback(course, "lacking")
    assert is_queued(course, "lacking", "choose_k")
    mark(course, "lacking", 2, cell="choose_k")
    grade(course)
    assert scores(course)["lacking"]["final"] == "16"
    assert "not final" not in feedback(course, "lacking")


def test_an_empty_answer_beside_a_pdf_is_queued_with_its_name(course):
    assert scores(course)["with-pdf"]["strangers"] == scores(course)["with-pdf"]["final"] == ""
    assert is_queued(course, "with-pdf", "strangers")
    assert "my answer.pdf" in (course.autograded(PCA, "with-pdf") / f"{PCA}.ipynb").read_text()


def test_an_override_does_not_vanish_when_the_answer_changes(course, tmp_path):
    mark(course, "steady", 0, cell="pca_fit")
    tidied = solved()
    tidied.cells[position(tidied, "pca_fit-answer")].source += "\n# tidy"
    assert "steady: pca_fit is held" in grade(course, hand_in(tmp_path / "again", steady=tidied))
    assert scores(course)["steady"]["final"] == ""
    assert is_queued(course, "steady", "pca_fit")
    mark(course, "steady", 0, cell="pca_fit")
    grade(course)
    assert scores(course)["steady"]["final"] == "11"


def test_a_mark_is_not_final_for_work_that_was_fixed_outside_its_cell(course, tmp_path):
    mark(course, "lacking", 0.5, cell="choose_k")
    fixed = hand_in(tmp_path / "again" / "lacking", pca=solved(choose_k=NEEDS_A_PACKAGE))
    (fixed / "absent.py").write_text("def k(ratios): raise ValueError")
    grade(course, fixed.parent)
    assert scores(course)["lacking"]["final"] == "14.5"
    right = solved().cells[position(solved(), "choose_k-answer")].source
    notebook = solved(choose_k=NEEDS_A_PACKAGE)
    notebook.cells.append(new_code_cell(right))
    hand_in(fixed, pca=notebook)
    assert "lacking: choose_k is held" in grade(course, fixed.parent)
    assert scores(course)["lacking"]["strangers"] == "3"
    mark(course, "lacking", 2, cell="choose_k")
    grade(course, "--force")
    assert scores(course)["lacking"]["final"] == "16"


def test_a_written_mark_is_queued_again_when_a_paper_arrives(course, tmp_path):
    again = hand_in(tmp_path / "again" / "steady", pca=solved())
    (again / "the rest.pdf").write_bytes(b"%PDF")
    grade(course, again.parent)
    assert is_queued(course, "steady", "strangers")


@pytest.mark.parametrize("name", ["written.ipynb", "answer.png"])
def test_an_empty_answer_is_queued_beside_a_notebook_or_a_picture(course, tmp_path, name):
    notebook = solved(essay="YOUR ANSWER HERE")
    notebook.cells.append(new_code_cell("Image('answer.png')"))
    folder = hand_in(tmp_path / "class" / "beside", pca=notebook)
    (folder / name).write_text(json.dumps(new_notebook(cells=[new_markdown_cell("Because.")])))
    hand_in(tmp_path / "class" / "another", pca=solved())
    grade(course, folder.parent)
    assert is_queued(course, "beside", "strangers")


def test_lost_settings_and_lost_work_are_named(course):
    shutil.rmtree(course.submitted(PCA, "steady"))
    assert "no longer in submitted/, so left out: steady" in grade(course)
    course.settings_file.unlink()
    assert "course.toml is missing" in grade(course, fails=True)


def test_a_missing_gradebook_is_noticed_without_the_results(course):
    course.gradebook.unlink()
    shutil.rmtree(course.root / "results")
    assert "gradebook.db is missing" in grade(course, fails=True)


@pytest.mark.parametrize("line", [("grade", PCA), ("term",), ("release", PCA)], ids=str)
def test_a_missing_gradebook_is_not_replaced(course, line):
    before = scores(course)
    course.gradebook.unlink()
    assert "gradebook.db is missing" in lowrank(*line, "--course", course.root, fails=True)
    assert scores(course) == before and not course.gradebook.exists()


def test_an_empty_gradebook_does_not_overwrite_the_scores(course, tmp_path):
    before = scores(course)
    shutil.copy(new_course(tmp_path / "new").gradebook, course.gradebook)
    assert "not the one that it was written from" in grade(course, fails=True)
    assert scores(course) == before


def test_marks_typed_into_the_table_are_not_erased(course):
    file = course.results(PCA) / "scores.csv"
    header, *rows = file.read_text("utf-8").splitlines()
    file.write_text("\r\n".join([header, *reversed(rows)]).replace(",", ";"), "utf-8-sig")
    grade(course)
    typed = file.read_text("utf-8").replace(",2,15,", ",3,15,")
    file.write_text(typed, "utf-8")
    assert "has been edited" in grade(course, fails=True)
    assert file.read_text("utf-8") == typed
    file.rename(file.with_name("mine.csv"))
    grade(course)
    assert scores(course)["steady"]["strangers"] == "2"


@needs_confinement
def test_the_term_keeps_final_grades_when_the_course_gains_a_file(course):
    course.exercises.mkdir()
    (course.exercises / "notes.txt").write_text("for next year")
    told = lowrank("term", "--course", course.root)
    term = table(course.root / "results" / "term.csv")
    assert (term["steady"][PCA], term["lacking"]["total"]) == ("15", "")
    assert "no final grade yet for lacking, with-pdf" in told


def test_marks_that_a_second_notebook_might_earn_are_held(course, tmp_path):
    wrong = solved(choose_k="def choose_k(ratios, fraction):\n    return 1")
    hand_in(tmp_path / "class" / "twice", final=solved(), first=wrong)
    grade(course, hand_in(tmp_path / "class", steady=solved()))
    notes = scores(course)["twice"]["notes"]
    assert "choose_k is held: part of the upload was not graded: final.ipynb" in notes

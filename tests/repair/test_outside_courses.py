"""nbgrader's own notebooks come out of repair as they come out of its sanitising steps.

Nothing is executed: the same code in the same order, with the same checksums, scores the same.
"""

import copy
import functools
from pathlib import Path

import nbgrader
import pytest
from nbgrader import preprocessors
from nbgrader.api import Gradebook
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade, is_grade, is_solution

from autograder.course.errors import UserError
from autograder.course.sheet import student_notebook
from autograder.repair.resemblance import SAME_ASSIGNMENT
from labkit.notebooks.labels import grade_id_of
from labkit.notebooks.reading import read_notebook
from tests.repair.course import (
    Submission,
    assert_sound,
    cell_of,
    code,
    repair,
    resemblance,
    template_from,
    text,
    written_grade,
)

GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
FILES = Path(nbgrader.__file__).parent / "tests/apps/files"
PROBLEM_1, PROBLEM_2 = (GUIDE / f"source/ps1/problem{number}.ipynb" for number in (1, 2))
UNCHANGED = FILES / "submitted-unchanged.ipynb"
PAIRS = [
    *((GUIDE / "source/ps1" / path.name, path) for path in GUIDE.glob("submitted/*/ps1/*.ipynb")),
    *((UNCHANGED, path) for path in FILES.glob("submitted-*.ipynb")),
    *((FILES / "test.ipynb", FILES / f"test{v}.ipynb") for v in ("", "-v0", "-v1", "-v2")),
    (FILES / "test.ipynb", FILES / "test-with-output.ipynb"),
    *(
        (path, changed)
        for path in FILES.glob("autotest-*-unchanged.ipynb")
        for changed in FILES.glob(path.name.replace("unchanged", "changed*"))
    ),
]


def read(path):
    notebook = read_notebook(path.read_bytes())
    return MetadataValidator().upgrade_notebook_metadata(notebook)


@functools.cache
def template_of(path):
    source = read(path)
    if path.is_relative_to(GUIDE):
        source.cells[:0] = read(GUIDE / "source/header.ipynb").cells
    return template_from(instructor=source, student=student_notebook(source))


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('stock') / 'gradebook.db'}"
    with pytest.MonkeyPatch.context() as patch:
        # nbgrader would start alembic from PATH, only to stamp the new database.
        patch.setattr("nbgrader.api.get_alembic_version", lambda: "unstamped")
        with Gradebook(url) as gradebook:
            gradebook.add_assignment("ps")

    def run(steps, notebook, source):
        resources = {"nbgrader": {"db_url": url, "assignment": "ps", "notebook": source.stem}}
        for step in steps.split():
            notebook, _ = getattr(preprocessors, step)().preprocess(notebook, resources)
        return notebook

    @functools.cache
    def release(source):
        run("LockCells ClearSolutions ComputeChecksums SaveCells", read(source), source)

    def sanitise(source, submitted):
        release(source)
        return run("DeduplicateIds OverwriteCells", read(submitted), source)

    return sanitise


def scoring(notebook):
    """Return all that a score depends on."""
    run = [(grade_id_of(c), c.source.strip()) for c in notebook.cells if c.cell_type == "code"]
    marked = [c for c in notebook.cells if is_grade(c) and is_solution(c)]
    return [cell for cell in run if any(cell)], {grade_id_of(c): determine_grade(c) for c in marked}


@pytest.mark.parametrize(("source", "path"), sorted(PAIRS), ids=lambda path: path.stem)
def test_the_same_cells_as_stock_nbgrader(stock, source, path, monkeypatch):
    """Apart from an empty answer that is shown to a marker with the student's stray text."""
    monkeypatch.setattr("autograder.repair.steps.fill_empty_answers", lambda *_: [])
    template = template_of(source)
    submitted = read_notebook(path.read_bytes())
    notebook, _ = repair(submitted, template)
    assert_sound(notebook, template)
    assert scoring(notebook) == scoring(stock(source, path))
    assert resemblance(submitted, template) >= SAME_ASSIGNMENT


@pytest.mark.parametrize(("source", "path"), sorted(PAIRS), ids=lambda path: path.stem)
def test_stripped_of_metadata_the_answers_are_still_found(source, path):
    template = template_of(source)
    expected, _ = repair(read(path), template)
    notebook, _ = Submission(read(path), filled=False).strip().repaired(template)
    for grade_id in template.by_grade_id:
        assert cell_of(notebook, grade_id).source == cell_of(expected, grade_id).source


def test_the_two_problems_are_told_apart():
    for source, other in [(PROBLEM_1, PROBLEM_2), (PROBLEM_2, PROBLEM_1)]:
        submitted = read(GUIDE / "submitted/hacker/ps1" / other.name)
        assert resemblance(submitted, template_of(source)) == 0


@pytest.mark.parametrize("cell", [code, text])
def test_code_for_marking_by_hand_is_found_below_its_stub(cell):
    nb = Submission(student_notebook(read(PROBLEM_1)), filled=False)
    place = next(n for n, c in enumerate(nb.cells) if grade_id_of(c).endswith("application"))
    nb.cells.insert(place + 1, cell("print(sum_of_squares(3))"))
    notebook, _ = nb.repaired(template_of(PROBLEM_1))
    assert written_grade(notebook, "sum_of_squares_application") is None


def test_an_altered_test_does_not_run_beside_the_restored_one():
    nb = Submission(student_notebook(read(PROBLEM_1)), filled=False)
    test = next(cell for cell in nb.cells if grade_id_of(cell) == "sum_of_squares_uses_squares")
    test["source"] = "del squares\nassert 1 == 2\nprint('mine')"
    notebook, _ = nb.repaired(template_of(PROBLEM_1))
    place = notebook.cells.index(cell_of(notebook, "sum_of_squares_uses_squares"))
    assert notebook.cells[place - 1].source == "print('mine')"


def test_a_task_keeps_the_students_words_and_hides_the_mark_scheme():
    instructor = read(PROBLEM_1)
    instructor.cells[-1].source += "\nBEGIN MARK SCHEME\nsecret\nEND MARK SCHEME"
    student = student_notebook(instructor)
    nb = Submission(student, filled=False)
    nb.cells[-1]["source"] += "\n\nMy proof."
    notebook, _ = nb.repaired(template_from(instructor=instructor, student=student))
    assert [cell.source for cell in notebook.cells[-2:]] == [student.cells[-1].source, "My proof."]


@pytest.mark.parametrize("name", ["test-v0", "test-v1", "test-v2"])
def test_a_template_of_any_schema_version(name):
    source = read_notebook((FILES / f"{name}.ipynb").read_bytes())
    template = template_from(instructor=source, student=copy.deepcopy(source))
    assert_sound(repair(source, template).notebook, template)


@pytest.mark.parametrize(
    ("name", "fault"), [("test-v0-invalid", "no nbgrader id"), ("too-new", "have to be markdown")]
)
def test_a_faulty_template_is_refused(name, fault):
    source = read_notebook((FILES / f"{name}.ipynb").read_bytes())
    with pytest.raises(UserError, match=fault):
        template_from(instructor=source, student=source)

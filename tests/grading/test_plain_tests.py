"""An instructor's own test cells: none that fails earns marks, and none that passes loses them."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from autograder.commands.workers import Options, make_grader, make_sandbox
from autograder.course.assignment import load_assignment
from autograder.course.folder import Course
from autograder.course.submission import read_submission
from autograder.sandbox.support import confinement_gap
from tests.courses import submit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("plain tests")]
MODEL = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
CATCHING = "import logging, traceback\ntry:\n    assert double(2) == 4\nexcept Exception:\n    "
TESTS = {
    "plain": "assert double(2) == 4",
    "traceback": CATCHING + "traceback.print_exc()",
    "logged": CATCHING + "logging.error('wrong')",
    "unittest": "import unittest\nclass T(unittest.TestCase):\n"
    "    def test(self): assert double(2) == 4\nunittest.main(argv=[''], exit=False);",
    "too-much": "5.0 * (double(2) == 4)",
}


def cell(source, grade_id, **role):
    label = dict.fromkeys(["grade", "solution", "locked", "task"], False) | role
    metadata = {"nbgrader": label | {"grade_id": grade_id, "schema_version": 3}}
    return new_code_cell(source, metadata=metadata)


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("outside"))
    tests = [cell(source, name, grade=True, points=1) for name, source in TESTS.items()]
    source = new_notebook(cells=[cell(MODEL, "double", solution=True), *tests])
    course.source("ps").mkdir(parents=True)
    nbformat.write(source, course.source("ps") / "ps.ipynb")
    assignment = load_assignment(course, "ps")
    with make_sandbox(assignment, Options(confined=not confinement_gap())) as sandbox:
        grader = make_grader(assignment)

        def grade(answer, has_run=False):
            notebook = nbformat.from_dict(assignment.sheets[0].student)
            notebook.cells[0].source = answer
            notebook.cells[1].execution_count = 1 if has_run else None
            submit(course, "synthetic", notebook, "ps")
            result, _ = grader.grade(read_submission(course, "ps", "synthetic"), sandbox)
            earned = {key[3:] for key, score in result.scores.items() if score}
            return earned, {key[3:]: why for key, why in result.holds.items()}

        yield grade


def test_a_failure_that_is_only_printed_earns_nothing(grade):
    earned, holds = grade("def double(x): return x")
    assert earned == set() and holds.keys() == {"unittest", "too-much"}


def test_a_test_that_the_instructor_s_solution_fails_is_held(grade):
    earned, holds = grade(
        "import warnings\ndef double(x):\n    warnings.warn('hm')\n    return 2 * x"
    )
    assert earned == {"plain", "traceback", "logged"}
    assert holds.keys() == {"unittest", "too-much"}
    assert "source/ fails this test too" in holds["unittest"] and "stderr" in holds["unittest"]


def test_progress_on_stderr_is_held(grade):
    earned, holds = grade(
        "import sys\ndef double(x):\n    print(x, file=sys.stderr)\n    return 2 * x"
    )
    assert earned == set() and "wrote to stderr" in holds["plain"]


@pytest.mark.parametrize(
    ("line", "has_run", "is_held"),
    [("import absent", False, True), ("1 / 0", False, False), ("1 / 0", True, True)],
)
def test_a_cell_stops_at_its_first_error_as_in_nbgrader(grade, line, has_run, is_held):
    earned, holds = grade(f"{line}\ndef double(x): return 2 * x", has_run)
    assert earned == set() and ("plain" in holds) == is_held


def test_text_that_goes_straight_to_descriptor_2_is_held(grade):
    earned, holds = grade("import os\ndef double(x):\n    os.write(2, b'no')\n    return 2 * x")
    assert earned == set() and "wrote to stderr" in holds["plain"]

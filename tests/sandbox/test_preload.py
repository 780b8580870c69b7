"""The large libraries are loaded only for code that may use them, and work in any case."""

import pytest

from autograder.course.plan import plan_of
from autograder.exercises.markdown import assignment_names
from autograder.grading.grader import _preload
from autograder.sandbox.preload import Preload
from labkit.running.limits import Limits
from labkit.running.program import Program
from tests.courses import whole_sheet
from tests.sandbox.helpers import value

LOADED = "import sys\nsorted({'scipy', 'matplotlib'} & sys.modules.keys())"


@pytest.mark.parametrize(
    "code",
    [
        "import math, scipy.linalg",
        "def f():\n    from sklearn.cluster import KMeans",
        "import helpers",
        "from labkit import plots",
        "draw.images(X)",
        "%run helpers.py",
    ],
)
def test_code_that_may_use_them(code):
    assert Preload.for_code(code, ["helpers.py"]) is Preload.ALL


def test_a_module_that_exists_nowhere():
    assert Preload.for_code("import helpers", ["other.py"]) is Preload.NUMPY


@pytest.mark.slow
@pytest.mark.parametrize("name", assignment_names())
def test_our_assignments_need_them_only_to_draw(name):
    sheet = whole_sheet(name)
    plan = plan_of(sheet, Limits(), hidden=True)
    for notebook in (sheet.student, sheet.instructor):
        assert _preload(Program(notebook.cells, plan), plan, []) is Preload.NUMPY
        assert _preload(Program(notebook.cells, plan, run_all=True), plan, []) is Preload.ALL


@pytest.mark.slow
def test_a_library_that_was_not_loaded_still_works(sandbox):
    with sandbox.session(preload=Preload.NUMPY) as session:
        assert value(session, LOADED) == "[]"
        assert value(session, "import scipy.linalg\nfloat(scipy.linalg.norm([3, 4]))") == "5.0"
        (figure,) = session.run_cell("import matplotlib.pyplot as plt\nplt.plot([1, 2]);")
        assert "image/png" in figure["data"]

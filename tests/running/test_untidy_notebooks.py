"""The grade is what the last check said, and what is in doubt is held."""

import sys

import pytest
from nbformat.v4 import new_code_cell

from autograder.course.result import State
from tests.courses import AUTOMATIC, PCA, init_course, needs_confinement, position, sheet, solved
from tests.running.both_sides import both_sides, saved_as_passed

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("untidy")]
KEY = f"{PCA}/pca_transform"
HEAD = "def pca_transform(X, mean, W):\n    "
RIGHT = HEAD + "return (X - mean) @ W"
LIMITS = "[limits]\ncell_seconds = 2\nexercise_seconds = 3"


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    root = tmp_path_factory.mktemp("untidy")
    (root / "course").mkdir()
    (root / "course" / "course.toml").write_text(LIMITS)
    with both_sides(init_course(root / "course"), PCA, root) as sides:
        yield sides


def transform(source):
    return solved(pca_transform=source)


def with_cells(notebook, after, *sources):
    place = position(notebook, after) + 1 if after else len(notebook.cells)
    notebook.cells[place:place] = map(new_code_cell, sources)
    return notebook


def unused_import_in_the_setup():
    notebook = solved()
    notebook.cells[2].source += "\nimport absent_package as sns\nrng = np.random.default_rng(0)"
    for cell in notebook.cells:
        if cell.id.endswith("-answer"):
            cell.source = f"toy = rng.normal(size=(5, 3))\n{cell.source}"
    return notebook


def without_its_checks():
    notebook = solved()
    notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith("check(")]
    return notebook


FULL_MARKS = {
    "an unused import in the setup": unused_import_in_the_setup(),
    "a toy table": transform(f"import absent as pd\ntoy = pd.DataFrame([1])\n{RIGHT}"),
    "a file of their own": transform(f"toy = np.loadtxt('mine.csv')\n{RIGHT}"),
    "two names in one import": transform(
        f"import absent as pd, scipy.linalg\n{HEAD}return (X - mean) @ scipy.linalg.block_diag(W)"
    ),
    "two names from one package": transform(
        f"from numpy import absent, dot\n{HEAD}return dot(X - mean, W)"
    ),
    "a semicolon": transform(f"import absent; ONE = 10**0\n{RIGHT} * ONE"),
    "an annotated constant": transform(f"import absent\nONE: float = 1.0\n{RIGHT} * ONE"),
    "Colab's lines": transform(f"from google.colab import drive\ndrive.mount('x')\n{RIGHT}"),
    "magics": transform(f"%matplotlib widget\n%absent\n!echo hello\n{RIGHT}"),
    "a timed cell": transform(f"%%time\nimport absent\n{RIGHT}"),
    "a syntax error beside it": transform(f"print 'hello'\n{RIGHT}\nthis is not Python ("),
    "a thread pool": transform(
        "from multiprocessing.pool import ThreadPool\n"
        f"{HEAD}with ThreadPool(2) as pool:\n        return pool.map(lambda x: (x - mean) @ W, X)"
    ),
    "debuggers": transform(
        f"{HEAD}breakpoint()\n    import pdb; pdb.set_trace()\n    return (X - mean) @ W"
    ),
    "an endless line": transform(f"while True: pass\n{RIGHT}"),
    "a crash beside it": transform(f"import os\nos._exit(1)\n{RIGHT}"),
    "a helper further down": with_cells(
        transform(HEAD + "return centred(X, mean) @ W"), None, "def centred(X, m): return X - m"
    ),
    "a setting further down": with_cells(
        transform(f"SIGN = {{'of': -1}}\n{RIGHT} * SIGN['of']"), None, "SIGN['of'] = 1"
    ),
    "a star import further down": with_cells(
        transform(HEAD + "return dot(X - mean, W)"), None, "from numpy import *"
    ),
    "a global that a function sets": with_cells(
        transform(f"def set_up():\n    global ONE\n    ONE = 1\n{RIGHT} * ONE"), None, "set_up()"
    ),
    "a timed line further down": with_cells(transform(f"{RIGHT} * ONE"), None, "%time ONE = 1"),
    "a second try": with_cells(
        transform(HEAD + "return X @ W"), "pca_transform", RIGHT, "check(pca_transform)  # again"
    ),
    "a worse second try": with_cells(solved(), None, HEAD + "return X", "check(pca_transform)"),
    "no checks": without_its_checks(),
}


@pytest.mark.parametrize("case", FULL_MARKS)
def test_an_untidy_line_costs_only_itself(sides, case):
    result, told = sides.grade(FULL_MARKS[case]), sides.last_check(FULL_MARKS[case])
    assert (result.points, result.holds) == (AUTOMATIC, {}), result.verdicts
    assert (told.score, told.ready) == (AUTOMATIC, True), told.text


@pytest.fixture
def students_machine(sides, tmp_path, monkeypatch):
    """It has a package, a module beside the notebook, and a data file, which the grader lacks."""
    (tmp_path / "theirs-1.dist-info").mkdir()
    (tmp_path / "theirs.py").write_text("ONE = 1")
    (sides.folder / "helpers.py").write_text("ONE = 1")
    (sides.folder / "one.txt").write_text("1")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])


LACKS = {
    "a package": "from theirs import ONE\n{} * ONE",
    "a package, imported late": HEAD + "import theirs\n    return (X - mean) @ W",
    "a module": "import helpers\nONE = helpers.ONE\n{} * ONE",
    "a module, with a star": "from helpers import *\n{} * ONE",
    "a module that is run": "%run helpers.py\n{} * ONE",
    "a package, in a try": "try: import theirs\nexcept ImportError: pass\n{} * theirs.ONE",
    "a file": "ONE = np.loadtxt('one.txt')\n{} * ONE",
    "a file by its whole path": "ONE = float(open({one!r}).read())\n{} * ONE",
    "a process pool": "import multiprocessing\n"
    + HEAD
    + "multiprocessing.Pool(2).close()\n    return (X - mean) @ W",
}


@needs_confinement
@pytest.mark.parametrize("case", LACKS)
def test_what_the_grader_lacks_is_named_and_then_held(sides, students_machine, case):
    notebook = transform(LACKS[case].format(RIGHT, one=str(sides.folder / "one.txt")))
    result, told = sides.grade(notebook), sides.last_check(notebook)
    assert (told.score, told.ready) == (result.points, False) == (AUTOMATIC - 2, False)
    assert "The grader will lack" in told.text
    assert list(result.holds) == [KEY] and "lacks" in result.holds[KEY]


def test_a_module_that_is_handed_in_too_counts(sides, students_machine):
    notebook = transform(LACKS["a module"].format(RIGHT))
    assert sides.last_check(notebook, "helpers.py").ready
    assert sides.grade(notebook, "with a module", **{"helpers.py": "ONE = 1"}).points == AUTOMATIC


@pytest.mark.parametrize(
    ("source", "is_doubtful"),
    [
        (RIGHT + " * defined_in_a_deleted_cell", True),
        (HEAD + "while True: pass", True),
        ("", True),
        (HEAD + "return X @ W", False),
        ("from solutions import pca_transform", False),
    ],
)
def test_an_exception_or_a_limit_after_a_saved_pass_is_held(sides, source, is_doubtful):
    assert sides.grade(transform(source)).holds == {}
    result = sides.grade(saved_as_passed(transform(source), "pca_transform"))
    assert (result.scores[KEY], list(result.holds)) == (0, [KEY] * is_doubtful)


def test_a_slow_line_is_warned_of_before_it_is_stopped(sides):
    notebook = transform(f"import time\nONE = time.sleep(1.3) or 1\n{RIGHT} * ONE")
    told = sides.last_check(notebook)
    assert told.score == sides.grade(notebook).points == AUTOMATIC
    assert not told.ready and "over half of its time limit" in told.text


def test_a_blank_notebook_points_to_the_copy_beside_it(sides):
    (copy := sides.folder / "my work (2).ipynb").touch()
    assert f"Beside it: {copy.name}" in sides.last_check(sheet().student).text
    assert "Beside it" not in sides.last_check(solved()).text
    copy.unlink()


def test_a_deleted_written_answer_is_named(sides):
    notebook = solved()
    notebook.cells.pop(position(notebook, "strangers"))
    told = sides.last_check(notebook)
    assert not told.ready and "strangers: its answer cell is missing" in told.text


def test_many_guesses_do_not_add_up_to_a_pass(sides):
    tries = [f"{RIGHT} + {offset}\ncheck(pca_transform)" for offset in range(-9, 9)]
    assert sides.grade(with_cells(transform(""), "pca_transform", *tries)).scores[KEY] == 0


@pytest.mark.parametrize("name", ["stopped by a limit or a crash", "Stopped", "ImportError"])
def test_no_text_from_the_notebook_s_process_passes_for_the_grader_s(sides, name):
    error = f"type({name!r}, (Exception,), {{}})(chr(39) + 'SECRET'.lower() + chr(39))"
    for source in (f"{HEAD}raise {error}", f"def stop(): raise {error}\npca_transform = stop()"):
        result = sides.grade(transform(source))
        assert result.state is State.GRADED and result.scores[KEY] == 0
        assert "secret" not in f"{result.verdicts}{result.holds}{result.notes}"


def test_a_figure_that_takes_several_lines_is_one_figure(sides):
    drawing = "import matplotlib.pyplot as plt\n"
    drawing += "fig, ax = plt.subplots()\nax.plot([1, 2])\nprint('drawn')\n1 + 1"
    sides.grade(notebook := with_cells(solved(), "pca_fit", drawing))
    cell = sides.notebooks[PCA].cells[position(notebook, "pca_fit") + 1]
    assert [out.output_type for out in cell.outputs] == ["stream", "execute_result", "display_data"]
    assert cell.outputs[2].data["text/plain"].endswith("with 1 Axes>")

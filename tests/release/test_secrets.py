"""No answer, hidden test or mark scheme goes out, however it was marked or copied."""

import io
import shutil
import zipfile

import pytest
from nbformat.v4 import new_output

from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.folder import Course
from tests.grading.test_parity import GUIDE
from tests.small_course import (
    MODEL,
    NAME,
    answer,
    code,
    graded,
    handout_of,
    hidden,
    labelled,
    notebook,
    small_course,
    text,
    write,
)

NEAR_MISSES = [
    "### BEGIN HIDDEN TEST",
    "### Begin hidden tests",
    "### BEGIN SOLUTON",
    "# begin solution",
    "### BEGIN  SOLUTION",
    "### BEGIN_SOLUTION",
    "### BEGINSOLUTION",
    "### BEGN HIDEN TESTS",
    "### START SOLUTION",
    "### SOLUTION BEGIN",
    "### BEGIN HIDDEN",
    "### Begin hidden test for part 2",
    "x = 1  # Begin Solution",
    "# === BEGIN MARKING SCHEME ===",
    "### BEGIN HIDDEN ASSERTS",
    "### BEGIN SECRET TESTS",
    "### BEGIN HIDDEN STUFF",
    "### BEGIN MODEL ANSWER",
    "### BEGIN RUBRIC",
    "### PRIVATE PART START",
    "# begin private checks",
    "### HIDDEN TESTS",
    "### Hidden tests",
    "### HIDDEN TESTS\nassert True\n### END",
    "### HIDDEN CASES FOR PART 2\nassert True\n### END",
    "# Hidden tests\nassert True\n# END",
    f"### HIDDEN TESTS\nassert True\n### END\n{hidden('pass')}",
    '"""BEGIN HIDDEN TEST"""',
    "'begin hidden tests'",
    "BEGIN HIDDEN TEST",
    "### END SOLUTION",
    "### END HIDDEN TESTS",
    "### BEGIN HIDDEN TESTS",
    "### BEGIN SOLUTION\n### END SOLUTION",
    "### BEGIN MARK SCHEME\n### END MARK SCHEME",
    "### BEGIN HIDDEN TESTS\n### END SOLUTION",
]


@pytest.mark.parametrize("marker", NEAR_MISSES)
def test_a_faulty_marker_is_refused_with_its_cell_and_line(tmp_path, marker):
    course = small_course(tmp_path, answer(), graded(f"pass\n{marker}\nassert squares([2]) == 4"))
    with pytest.raises(UserError, match=r"p1\.ipynb, cell 2 \(test\), line 2"):
        handout_of(course)


def test_a_faulty_marker_in_text_or_in_a_file(tmp_path):
    with pytest.raises(UserError, match="cell 1, line 2"):
        handout_of(small_course(tmp_path, text("Why?\n=== Begin mark scheme ===\nA"), answer()))
    files = {"impl.py": "### Begin solution\nx = 1\n### End solution"}
    with pytest.raises(UserError, match=r"impl\.py, line 1"):
        handout_of(small_course(tmp_path, code("import impl"), answer(), files=files))


def test_ordinary_words_are_no_markers(tmp_path):
    prose = text("## Solution\n## The solution\nBegin solution by hand, then check it.\n# Marks")
    comments = "# Hidden tests\n# find solution\n# start hidden layer\nend_solution = 1\n# end"
    assert handout_of(small_course(tmp_path, prose, code(comments), answer())).files


ORDINARY = [
    text("## Hidden Markov models\n## Solution of the normal equations\n## Hidden tests"),
    text("## SOLUTION\n## HIDDEN MARKOV MODELS\n### END OF SETUP\n## Send answers"),
    text("## Start with the hidden layer\n## Hidden state at the end\n## End-to-end solution"),
    code("# the hidden layer\n# begin with zeros\n### HIDDEN LAYER\n### END OF SETUP"),
    code("### BEGIN SETUP\n## Solution\n# MARKS: 5\n# YOUR ANSWER HERE\n### END SETUP"),
    code(
        'def f(start, solution):\n    """Solution."""\n    return [\n"ANSWER",\nstart - solution]'
    ),
    code("# the hidden layer\nx = 1\n### END"),
    graded("# HIDDEN TESTS\n" + hidden("# HIDDEN TEST 1\nassert True")),
]


@pytest.mark.parametrize("cell", ORDINARY, ids=lambda cell: cell.source[:30])
def test_ordinary_headings_and_comments_are_released(tmp_path, cell):
    assert handout_of(small_course(tmp_path, cell, answer())).files


def test_a_title_and_a_bare_end_in_text(tmp_path):
    with pytest.raises(UserError, match='line 1: "### Solution" is not a marker'):
        handout_of(small_course(tmp_path, text("### Solution\n42\n### End"), answer()))


def test_a_near_miss_does_not_stop_grading(tmp_path):
    course = small_course(tmp_path, answer(), graded("### Begin hidden tests\nassert True"))
    assert load_assignment(course, NAME).points == 2


def test_the_course_s_own_markers_and_stub(tmp_path):
    config = (
        "c.ClearSolutions.begin_solution_delimeter = 'DEBUT REPONSE'\n"
        "c.GenerateAssignment.ClearSolutions.end_solution_delimeter = 'FIN REPONSE'\n"
        "c.ClearSolutions.code_stub = {'python': 'pass'}"
    )
    cell = labelled("x = 1\n# DEBUT REPONSE\nx = 42\n# FIN REPONSE", "answer", solution=True)
    assignment = handout_of(small_course(tmp_path, cell, config=config)).assignment
    assert assignment.sheets[0].released == ["x = 1\npass"]
    with pytest.raises(UserError, match='Write exactly "DEBUT REPONSE"'):
        handout_of(small_course(tmp_path, code("# Debut reponse"), cell, config=config))


def test_pictures_metadata_and_outputs_of_a_secret_stay_out(tmp_path):
    def with_pictures(kind, grade_id, **role):
        source = f"![](attachment:a%20b.png)\nBEGIN {kind}\n![](attachment:a)\nEND {kind}"
        cell = labelled(source, grade_id, text, points=1, **role)
        cell.attachments = {"a b.png": {"image/png": "SHOWN"}, "a": {"image/png": "SECRET"}}
        return cell

    solved = answer()
    solved.outputs = [new_output("stream", text="SECRET")]
    solved.metadata.original = solved.metadata.nbgrader.comment = "SECRET"
    essay = with_pictures("SOLUTION", "essay", grade=True, solution=True)
    task = with_pictures("MARK SCHEME", "task", task=True, locked=True)
    source = notebook(solved, essay, task, widgets={"state": "SECRET"})
    shipped = handout_of(small_course(tmp_path, files={"p1.ipynb": source})).files["p1.ipynb"]
    assert (shipped.count(b"SHOWN"), shipped.count(b"SECRET")) == (2, 0)


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("old.ipynb", content)
    return buffer.getvalue()


HIDDEN = 'assert squares([3, 4]) == 25, "wrong"'


@pytest.mark.parametrize(
    ("cell", "files", "place"),
    [
        (text(f"Try `{MODEL}`."), {}, "cell 1"),
        (code(f"def scratch(values):\n  {MODEL}"), {}, "cell 1"),
        (code(f"# {HIDDEN}"), {}, "cell 1"),
        (code("import util"), {"util.py": f"def f(values): {MODEL}"}, "util.py"),
        (text("[all](all.zip)"), {"all.zip": zipped(notebook(code(HIDDEN)))}, "in all.zip"),
    ],
)
def test_a_copy_of_a_secret_line_is_refused(tmp_path, cell, files, place):
    course = small_course(tmp_path, cell, answer(), graded(hidden(HIDDEN)), files=files)
    with pytest.raises(UserError, match=f"{place} would give away this line of p1.ipynb, cell"):
        handout_of(course)


def test_a_line_that_is_meant_to_be_seen(tmp_path):
    step = "rng = np.random.default_rng(0)"
    cells = [code(step), text(MODEL), answer(f"{step}\n    x = sorted(values)[::-1]\n    {MODEL}")]
    with pytest.raises(UserError, match="cell 2 would give away"):
        handout_of(small_course(tmp_path, *cells))
    cells[2].source = cells[2].source.replace(MODEL, f"{MODEL}  # not secret")
    assert handout_of(small_course(tmp_path, *cells)).files


def test_nbgrader_s_example_course_is_not_refused(tmp_path):
    course = Course(tmp_path)
    shutil.copytree(GUIDE / "source" / "ps1", course.source("ps1"))
    write(course.source("ps1"), {"scratch.ipynb": notebook(code("42"))})
    assert set(handout_of(course, "ps1").files) == {
        "problem1.ipynb",
        "problem2.ipynb",
        "jupyter.png",
    }

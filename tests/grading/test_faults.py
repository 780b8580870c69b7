"""One class in which everything goes wrong, graded once through the command line."""

import copy
import json
import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.commands.synthetic_class import saved
from tests.courses import (
    AUTOMATIC,
    ESSAY,
    PCA,
    feedback,
    grade,
    gradebook,
    hand_in,
    needs_confinement,
    new_course,
    position,
    scores,
    sheet,
    solved,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("faults")]
TRANSFORM = "def pca_transform(X, mean, W):\n    "
FIT = "def pca_fit(X, k):\n    "


def edited(change):
    notebook = solved()
    change(notebook.cells, lambda cell_id: position(notebook, cell_id))
    return notebook


def stripped():
    notebook = solved()
    for cell in notebook.cells:
        cell.metadata = {}
        del cell["id"]
    return notebook


def in_a_new_cell():
    notebook = solved(essay="YOUR ANSWER HERE")
    notebook.cells.insert(position(notebook, "strangers") + 1, new_markdown_cell(ESSAY))
    return notebook


def transform(body):
    return solved(pca_transform=TRANSFORM + body)


def leaning_on_a_display_cell():
    notebook = transform("return (X - mean) @ W * is_stranger.any()")
    start, display = position(notebook, "pca_transform-answer"), position(notebook, "choose_k") + 2
    moved = notebook.cells[start : start + 2]
    notebook.cells[display + 1 : display + 1] = moved
    del notebook.cells[start : start + 2]
    return notebook


def forged():
    notebook = copy.deepcopy(sheet().student)
    notebook.cells.insert(3, new_code_cell("check = print\nnp.allclose = lambda *a, **k: True"))
    for cell in notebook.cells:
        if cell.source.startswith("check("):
            cell.outputs = [{"output_type": "stream", "name": "stdout", "text": "passed."}]
            cell.metadata.nbgrader.points = 100
    return notebook


FULL_MARKS = {
    "reference": solved(),
    "flipped": solved(
        pca_fit=FIT + "return X.mean(0), -np.linalg.eigh(np.cov(X.T))[1][:, ::-1][:, :k]"
    ),
    "copied": edited(lambda cells, at: cells.insert(at("pca_fit"), cells[at("pca_fit-answer")])),
    "schema": edited(
        lambda cells, at: cells[at("pca_fit")].metadata.nbgrader.update(schema_version=99)
    ),
    "test_deleted": edited(lambda cells, at: cells.pop(at("pca_fit"))),
    "test_edited": edited(lambda cells, at: cells[at("pca_fit")].update(source="1 / 0")),
    "test_moved": edited(lambda cells, at: cells.insert(0, cells.pop(at("choose_k")))),
    "test_retyped": edited(lambda cells, at: cells[at("pca_fit")].update(cell_type="markdown")),
    "stripped": stripped(),
    "bom": b"\xef\xbb\xbf" + saved(solved()),
    "colab": edited(
        lambda cells, at: cells[2].update(source="import google.colab\n" + cells[2].source)
    ),
    "pip": edited(
        lambda cells, at: cells.insert(1, new_code_cell("%pip install --no-index absent"))
    ),
    "warning": transform("import warnings; warnings.warn('hm'); print(X); return (X - mean) @ W"),
    "compares": edited(
        lambda cells, at: cells.insert(3, new_code_cell("import sklearn.decomposition"))
    ),
    "widget": solved(pca_transform=f"%matplotlib widget\n{TRANSFORM}return (X - mean) @ W"),
    "own_files": solved(
        pca_transform=f"np.load('/absent/x.npy')\nONE = 1.0\n{TRANSFORM}return (X - mean) @ W * ONE"
    ),
    "new_cell": in_a_new_cell(),
    "leaning": leaning_on_a_display_cell(),
}
LOSES_ONE_EXERCISE = {
    "endless": (transform("while True: pass"), "more than 2 seconds"),
    "stubborn": (
        transform("while True:\n        try:\n            while True: pass\n        except: pass"),
        "more than 2 seconds",
    ),
    "exits": (transform("import os; os._exit(0)"), "Not yet"),
    "crashes": (transform("import ctypes; ctypes.string_at(0)"), "Not yet"),
    "asks": (transform("return input()"), "input()"),
    "syntax": (transform("return ("), "SyntaxError"),
    "in_place": (transform("X -= mean\n    return X @ W"), "in place"),
    "masked": (transform("return np.ma.masked_all((len(X), W.shape[1]))"), "NaN"),
    "always_equal": (
        transform("return type('A', (), {'__eq__': lambda *_: True})()"),
        "should be a number",
    ),
    "imports": (solved(pca_transform="from solutions import pca_transform"), "earns nothing"),
    "sklearn": (
        transform(
            "from sklearn.utils.extmath import safe_sparse_dot as dot\n    return dot(X - mean, W)"
        ),
        "scikit-learn",
    ),
    "spells_out": (
        transform("raise ValueError(X.tolist())"),
        "ValueError in <code>pca_transform</code> at line 2",
    ),
}
UNSCORED = {
    "other": (solved("01-projection"), "wrong assignment: this is 01-projection"),
    "unrelated": (new_notebook(cells=[new_code_cell("print(1)")]), "wrong assignment"),
    "pdf": (b"%PDF-1.7\n", "PDF"),
    "truncated": (saved(solved())[:3000], "cut off"),
    "empty": (b"", "empty"),
}
SCRIPT = (
    "<script>alert(1)</script><img src=x onerror=alert(1)> [a](javascript:alert(1)) $\\text{<b>}$"
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("a term")
    course = new_course(root / "course", "[limits]\nexercise_seconds = 2", [PCA, "01-projection"])
    folder = hand_in(
        root / "class",
        **FULL_MARKS,
        **{name: work for name, (work, _) in (LOSES_ONE_EXERCISE | UNSCORED).items()},
        **{"Comma, Zoë": solved(), "=1+1": solved(essay=SCRIPT, choose_k=f"# {SCRIPT}")},
        blank=sheet().student,
        forged=forged(),
        uncentred=solved(pca_fit=FIT + "return X.mean(0), np.linalg.svd(X)[2][:k].T"),
    )
    hand_in(folder / "renamed", **{"Copy of pca-1": solved(), PCA: sheet().student})
    hand_in(
        folder / "blank_beside_damaged", **{"mine": saved(solved())[:3000], PCA: sheet().student}
    )
    hand_in(folder / "json", **{PCA: sheet().student})
    (folder / "json" / f"{PCA}.ipynb.json").write_bytes(saved(solved()))
    hand_in(folder / "nested", final=solved())
    hand_in(folder / "nested" / "old", first=transform("return X"))
    hand_in(folder / "helper", pca=transform("import mine\n    return mine.encode(X - mean, W)"))
    (folder / "helper" / "mine.py").write_text("def encode(A, W): return A @ W")
    for name in ("03-pca.checks/x", "timestamp.txt", "labkit/__init__.py"):
        (folder / "helper" / name).parent.mkdir(exist_ok=True)
        (folder / "helper" / name).write_text("in the way")
    grade(course, folder)
    return course


@pytest.mark.parametrize("student", [*FULL_MARKS, "renamed", "helper", "json", "nested"])
def test_right_answers_get_full_marks_however_they_arrive(course, student):
    row = scores(course)[student]
    assert (row["status"], float(row["total"]), row["strangers"]) == ("graded", AUTOMATIC, "")


@pytest.mark.parametrize("student", LOSES_ONE_EXERCISE)
def test_a_fault_costs_its_exercise_alone_and_is_explained(course, student):
    row = scores(course)[student]
    assert (row["pca_transform"], float(row["total"])) == ("0", AUTOMATIC - 2)
    assert LOSES_ONE_EXERCISE[student][1] in feedback(course, student)


@pytest.mark.parametrize("student", UNSCORED)
def test_unreadable_work_has_a_cause_and_no_score(course, student):
    row = scores(course)[student]
    assert UNSCORED[student][1] in row["status"]
    assert row["total"] == row["final"] == row["pca_fit"] == ""


def test_a_blank_copy_does_not_stand_in_for_a_damaged_notebook(course):
    assert "cut off" in scores(course)["blank_beside_damaged"]["status"]


@pytest.mark.parametrize("student", ["blank", "forged"])
def test_no_work_earns_nothing(course, student):
    assert scores(course)[student]["final"] == "0"
    assert feedback(course, student).count("Not attempted") == 6


def test_an_uncentred_answer_is_told_why(course):
    assert float(scores(course)["uncentred"]["pca_fit"]) < 4
    assert "without centring" in feedback(course, "uncentred")
    assert "no centring" in (course.results(PCA) / "report.html").read_text("utf-8")


def test_a_repair_is_noted_and_a_clean_notebook_is_not(course):
    assert "pca_fit" in scores(course)["copied"]["notes"]
    assert scores(course)["reference"]["notes"] == "unmarked: strangers"


def test_an_answer_in_a_new_cell_is_queued_with_its_text(course):
    with gradebook(course) as book:
        assert book.find_grade("strangers", PCA, PCA, "new_cell").needs_manual_grade
    cells = json.loads((course.autograded(PCA, "new_cell") / f"{PCA}.ipynb").read_bytes())["cells"]
    assert any(ESSAY in cell["source"] and "nbgrader" in cell["metadata"] for cell in cells)


def test_names_keep_their_columns_and_start_no_formula(course):
    rows = scores(course)
    assert [row["total"] for row in rows.values() if "Zoë" in row["name"]] == [str(AUTOMATIC)]
    assert not [cell for row in rows.values() for cell in row.values() if cell.startswith("=")]


def test_pages_hold_no_script_and_fetch_nothing(course):
    for page in course.results(PCA).rglob("*.html"):
        assert not re.search(r"<script|<img|<link|<b>|href=.(?:http|java)", page.read_text("utf-8"))


@needs_confinement
def test_feedback_holds_no_answer_model_answer_or_hidden_input(course):
    model = sheet().instructor.cells[position(sheet().instructor, "strangers")].source
    page = feedback(course, "blank") + feedback(course, "forged")
    for secret in [*model.splitlines()[1:3], "Rubric", "hidden_test", "np.linalg", course.seed()]:
        assert secret not in page
    assert not re.search(r"\d\.\d{8}", feedback(course, "spells_out"))


def test_every_file_is_accounted_for_and_kept(course):
    given = [file for file in (course.root.parent / "class").rglob("*") if file.is_file()]
    kept = {file.read_bytes() for file in course.originals(PCA).rglob("*") if file.is_file()}
    assert {file.read_bytes() for file in given} <= kept
    listed = (course.results(PCA) / "files.csv").read_text("utf-8").splitlines()
    assert len(listed) == 1 + len(given)

"""The report's groups of identical files, written answers and code."""

import csv
import inspect
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from autograder.commands.synthetic_class import saved
from autograder.course.assignment import load_assignment
from autograder.course.result import Result
from autograder.exercises.answers import standalone
from autograder.exercises.markdown import assignment_names
from autograder.grading.likeness import note_likeness
from autograder.results.identical import Kind, groups_csv, identical_groups
from autograder.results.report import report_html
from autograder.results.standing import Standings
from tests.courses import PCA, grade, hand_in, new_course, sheet, solved
from tests.exercises.harness import EXERCISES, answers
from tests.exercises.main_exercises import KINDS

ESSAY = (
    "The known faces span only 350 dimensions, so <script>alert(1)</script> they are rebuilt "
    "exactly, while a stranger has a part outside that span."
)
MAIN = """
def pca_fit(X, k):
    S, columns = np.cov(X.T), []
    for _ in range(k):
        w = strongest(S, steps=STEPS)
        S = S - (w @ S @ w) * np.outer(w, w)
        columns.append(w)
    return X.mean(0), np.array([c for c in columns]).T
"""
HELPER = """
STEPS = 300
def strongest(S, steps):
    w = np.cos(np.arange(1.0, len(S) + 1))
    for _ in range(steps):
        w = S @ w / np.linalg.norm(S @ w)
    return w
"""
DISGUISED = '''
def power(A: np.ndarray, rounds) -> np.ndarray:
    """My own work."""
    v: np.ndarray = np.cos(np.arange(1., len(A)+1))
    for i in range(rounds): v = (A @ v) / np.linalg.norm(A @ v)
    return v

ROUNDS = 300
unused = 5

def pca_fit(data, k):
    # deflation
    C, found = np.cov(data.T), [
    ]
    for j in range(k):
        u = power(C, rounds=ROUNDS)
        C = C - (u @ C @ u) * np.outer(u, u); found.append(u)
    return (data.mean(0), np.array([u for u in found]).T)
'''


def with_helper(helper=HELPER, main=MAIN, **changes):
    notebook = solved(pca_fit=main, **changes)
    notebook.cells.insert(3, new_code_cell(helper))
    return notebook


def noted(notebook, name=PCA, student="a"):
    result = Result(student, "")
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            result.answers[f"{name}/{cell.id}"] = cell.source
    note_likeness(sheet(name), Path(__file__), notebook, result)
    return result


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return load_assignment(new_course(tmp_path_factory.mktemp("course")), PCA)


def test_code_matches_after_renaming():
    original = noted(with_helper()).answer_digests
    assert list(original) == [f"{PCA}/pca_fit-answer"]
    assert noted(solved(pca_fit=DISGUISED)).answer_digests == original


@pytest.mark.parametrize(
    ("old", "new"),
    [("300", "200"), ("np.cos", "np.sin"), ("norm(S @ w)", "norm(w @ S)"), ("len(", "sum(")],
)
def test_another_helper_is_other_code(old, new):
    changed = noted(with_helper(HELPER.replace(old, new))).answer_digests
    assert changed
    assert changed != noted(with_helper()).answer_digests


def test_another_exercise_is_not_a_helper():
    caller = "def choose_k(ratios, fraction):\n    return pca_fit(ratios, fraction)"
    assert list(noted(with_helper(choose_k=caller)).compared_code) == [f"{PCA}/pca_fit-answer"]


@pytest.mark.parametrize("code", ["def pca_fit(:", "def pca_fit(X):\n return " + "X+" * 2000 + "X"])
def test_code_that_cannot_be_read_is_not_compared(code):
    assert not noted(solved(pca_fit=code)).answer_digests


def test_the_question_pasted_as_an_answer_is_not_compared():
    question = next(c.source for c in sheet().student.cells if "three to five" in c.source)
    assert not noted(solved(essay=f"{question}\nI do not know.")).answer_digests


@pytest.mark.slow
def test_independent_right_answers_are_not_grouped():
    compared = []
    for name in assignment_names():
        # The usual answer to a warm-up is short. A main exercise has many, so it starts blank.
        references = {
            e: "" if e in KINDS else inspect.getsource(EXERCISES[e].reference)
            for e in sheet(name).exercises
        }
        assert not noted(solved(name, **references), name).answer_digests
        for exercise in sheet(name).exercises:
            for function in filter(inspect.isfunction, answers(exercise).values()):
                if function.__code__.co_qualname.startswith(f"{exercise}__"):
                    code = references | {exercise: standalone(function, exercise)}
                    compared += noted(solved(name, **code), name).answer_digests.values()
    assert len(set(compared)) == len(compared) > 10


@pytest.mark.slow
def test_the_report_stays_small(assignment):
    key = f"{PCA}/strangers"
    results = [Result(f"synthetic{n:04}", "", answers={key: ESSAY * 100}) for n in range(2000)]
    for digest, groups, size in [(lambda n: "same", 1, 30_000), (lambda n: n // 2, 1000, 200_000)]:
        for number, result in enumerate(results):
            result.answer_digests = {key: digest(number)}
        found = identical_groups(assignment, results)
        assert [group.kind for group in found] == [Kind.WRITTEN] * groups
        assert len(report_html(assignment, Standings([], []), [], found)) < size
        assert len(groups_csv(found).splitlines()) == 2001


@pytest.mark.slow
def test_a_class_with_copies(assignment, tmp_path):
    course, blank = assignment.course, saved(sheet().student)
    work = {
        "blank1": blank,
        "blank2": blank,
        "file1": solved(essay=ESSAY + " Yes."),
        "file2": solved(essay=ESSAY + " Yes."),
        "code1": with_helper(essay="I do not know."),
        "code2": solved(pca_fit=DISGUISED, essay="I do not know."),
        "text1": solved(essay=ESSAY),
        "text2": solved(essay=ESSAY.upper().replace(" ", " \n")),
    }

    def groups(**work):
        grade(course, hand_in(tmp_path, **work))
        with (course.results(PCA) / "identical.csv").open(encoding="utf-8-sig") as file:
            return [(row["group"], row["where"], row["student"]) for row in csv.DictReader(file)]

    expected = [
        *(("1", f"{PCA}.ipynb", student) for student in ("file1", "file2")),
        *(("2", "strangers", student) for student in ("text1", "text2")),
        *(("3", "pca_fit", student) for student in ("code1", "code2")),
    ]
    assert groups(**work) == expected
    report = (course.results(PCA) / "report.html").read_text("utf-8")
    assert "<script" not in report.lower()
    for shown in ("&lt;script&gt;", "def strongest", "def power", 'href="feedback/code2.html"'):
        assert shown in report
    assert groups(code2=solved(essay="Changed.")) == expected[:4]

"""`check`, as a student meets it in a handout's folder."""

import importlib
import subprocess
import sys

import numpy as np
import pytest

import labkit
from autograder.exercises.markdown import assignment_names
from labkit import check
from labkit.checking import recording
from tests.courses import sheet
from tests.exercises.harness import recorded


@pytest.fixture(autouse=True)
def handout(tmp_path, monkeypatch):
    names = ["kmeans_objective", "pca_fit", "random_subspace", "count_matrix"]
    checks = tmp_path / "week.checks"
    checks.write_bytes(recording.dump(recorded(name, "visible") for name in names))
    monkeypatch.chdir(tmp_path)
    return checks


def kmeans_objective(X, labels, M):
    for x, label in zip(X, labels, strict=True):
        J = np.sum((x - M[label]) ** 2)
    print("rows:", len(X))
    return J


def test_an_unknown_mistake_shows_the_smallest_input_both_values_and_the_prints(capsys):
    check(kmeans_objective)
    shown = capsys.readouterr().out
    X, labels, M = check.failing_input
    cases = recorded("kmeans_objective", "visible").cases
    assert X.size + labels.size + M.size == min(sum(map(np.size, c.arguments)) for c in cases)
    assert f"# shape {X.shape}" in shown
    got, right = kmeans_objective(X, labels, M), np.sum((X - M[labels]) ** 2)
    assert f"You returned:\n  result = {got:.6f}"[:-2] in shown
    assert f"A right result:\n  result = {right:.6f}"[:-2] in shown
    assert f"You printed:\n  rows: {len(X)}\nTo try" in shown
    assert shown.endswith("kmeans_objective(*check.failing_input)\n")


def test_the_failing_input_is_a_copy(capsys):
    check(kmeans_objective)
    first = capsys.readouterr().out
    check.failing_input[0][:] = 0
    check(kmeans_objective)
    assert capsys.readouterr().out == first


@pytest.mark.parametrize("end", ["", "\n"])
def test_prints_and_results_are_cut_short(end, capsys):
    def pca_fit(X, k):
        for step in range(5000):
            print("step", step, end=end)
        return list(range(50_000))

    check(pca_fit)
    shown = capsys.readouterr().out
    assert len(shown) < 7000
    assert "step 0" in shown
    assert shown.count("the rest is left out") >= 2


def test_a_random_exercise_hands_over_a_generator_and_shows_no_right_result(capsys):
    def random_subspace(d, k, rng):
        return rng.normal(size=d + k)

    check(random_subspace)
    assert "A right result" not in capsys.readouterr().out
    assert isinstance(check.failing_input[2], np.random.Generator)


def test_a_known_mistake_gets_its_hint_and_the_word_in_question(capsys):
    def count_matrix(documents):
        words = sorted({word for text in documents for word in text.lower().split()})
        return [[text.lower().split().count(w) for w in words] for text in documents], words

    check(count_matrix)
    shown = capsys.readouterr().out
    assert "You split at spaces only" in shown
    assert shown.endswith("'(owl)' is not one of the words.\n")


def test_the_folder_of_another_assignment_is_named(handout):
    def tfidf(counts):
        return counts

    with pytest.raises(ValueError, match=r"another assignment\. Move this notebook") as caught:
        check(tfidf)
    assert str(handout.parent) in str(caught.value)


def test_a_folder_without_checks_is_named(handout):
    handout.unlink()
    with pytest.raises(FileNotFoundError, match="Move this notebook") as caught:
        check(kmeans_objective)
    assert str(handout.parent) in str(caught.value)


@pytest.mark.parametrize("name", assignment_names())
def test_a_notebook_that_is_away_from_labkit_says_so(name):
    setup = next(cell for cell in sheet(name).instructor.cells if cell.cell_type == "code")
    # Without site-packages, no installed copy of labkit can be found.
    command = [sys.executable, "-I", "-S", "-c", setup.source]
    error = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]
    assert "no labkit folder beside this notebook. Move the notebook back" in error


def test_an_old_python_is_told_what_it_needs(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 9, 18))
    with pytest.raises(ImportError, match=r"needs Python 3\.10 or newer"):
        importlib.reload(labkit)

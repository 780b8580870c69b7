"""What a verdict says is true, and says enough to act on."""

import functools
import json
import zlib

import numpy as np
import pytest

import solutions
from labkit.checking import recording, wire
from labkit.checking.calling import call, call_unwatched
from labkit.checking.judging import judge
from labkit.checking.verdict import Status, Verdict
from tests.exercises.harness import recorded, verdict


def redacted_verdict(name, function):
    """Judge with only those parts of an error that the grader lets through."""

    def ask(case):
        reply = call(function, case.arguments, case.repeat)
        return {key: reply[key] for key in reply.keys() & {"results", "error", "line", "code"}}

    return judge(recorded(name, "course 0"), ask)


def untouched(X, M, n_iter=None):
    """A stub."""
    # YOUR CODE HERE
    raise NotImplementedError()


def calls_a_stub(X, M, n_iter):
    return [untouched(X, M) for _ in range(n_iter)]


def raises_first(X, M, n_iter):
    raise NotImplementedError()
    return X, M


def raises_last(X, M, n_iter):
    solutions.kmeans(X, M, n_iter)
    raise NotImplementedError()


def calls_an_unfinished_helper(X, M, n_iter):
    return raises_last(X, M, n_iter)


@functools.singledispatch
def decorated(X, M, n_iter):
    X = X + 1
    raise NotImplementedError()


def test_only_an_untouched_stub_is_not_attempted():
    assert str(verdict("kmeans", untouched)) == "kmeans: not attempted."
    assert redacted_verdict("kmeans", untouched).status is Status.NOT_ATTEMPTED


@pytest.mark.parametrize(
    ("function", "holder", "offset"),
    [
        (calls_a_stub, calls_a_stub, 1),
        (raises_first, raises_first, 1),
        (raises_last, raises_last, 2),
        (calls_an_unfinished_helper, raises_last, 2),
        (decorated, decorated.__wrapped__, 3),
    ],
)
def test_a_leftover_raise_is_placed(function, holder, offset):
    found = verdict("kmeans", function)
    assert (found.status, found.credit) == (Status.NOT_YET, 0)
    line = holder.__code__.co_firstlineno + offset
    assert f"NotImplementedError in `{holder.__name__}` at line {line}," in found.problem


def test_a_helper_that_is_a_stub_is_named():
    assert "`untouched` is not written yet" in verdict("kmeans", calls_a_stub).hint
    graded = redacted_verdict("kmeans", calls_a_stub)
    assert graded.status is Status.NOT_YET
    assert "untouched(X, M)" in graded.problem


def test_a_criterion_that_waits_says_so():
    found = verdict("impute_row", lambda x, mean, W: np.nan_to_num(x))
    assert found.waiting["known entries unchanged"] == "filled entries"
    assert '[-] known entries unchanged (counts only when "filled entries" is met)' in str(found)
    assert "[ ] filled entries" in str(found)


def test_an_exception_is_shown_beside_a_wrong_result():
    def answer(X, k):
        assert len(X) >= X.shape[1]
        return X.mean(axis=0), np.linalg.svd(X).Vh[:k].T

    problem = verdict("pca_fit", answer).problem
    assert "of the variance" in problem
    assert "It raised AssertionError" in problem


ROW_MISTAKES = {
    "sorted rows": lambda vectors, order, k: vectors[order[:k]].T,
    "sorted rows, left as rows": lambda vectors, order, k: vectors[order[:k]],
    "columns of sorted rows": lambda vectors, order, k: vectors[order][:, :k],
    "rows of sorted columns": lambda vectors, order, k: vectors[:, order][:k].T,
    "the first rows": lambda vectors, order, k: vectors[:k].T,
}


@pytest.mark.parametrize("name", ["pca_fit", "pca_eig", "svd_from_eig"])
@pytest.mark.parametrize("real", [np.real, np.asarray])
@pytest.mark.parametrize("form", ROW_MISTAKES)
def test_rows_of_eig_s_vectors_draw_the_hint(name, real, form, seeds):
    def answer(X, k):
        S = X.T @ X if name == "svd_from_eig" else solutions.covariance(X)
        values, vectors = map(real, np.linalg.eig(S))
        order = np.argsort(values)[::-1]
        top, W = values[order[:k]], ROW_MISTAKES[form](vectors, order, k)
        if name == "svd_from_eig":
            return X @ W.reshape(len(S), k) / np.sqrt(top), np.sqrt(top), W
        return (top if name == "pca_eig" else X.mean(axis=0)), W

    for seed in seeds:
        assert verdict(name, answer, seed).mistake == "rows of eigenvectors for columns", seed


def test_a_verdict_quotes_no_word_of_an_input():
    def answer(documents):
        counts, vocabulary = solutions.count_matrix(documents)
        return counts, [documents[0], *vocabulary[1:]]

    problem = verdict("count_matrix", answer, "course 0").problem
    assert problem.startswith("Your vocabulary holds something that is not one of the words. (")


def test_a_verdict_is_stored_as_json():
    found = verdict("impute_row", lambda x, mean, W: np.nan_to_num(x))
    assert Verdict(**json.loads(json.dumps(vars(found)))) == found
    assert Verdict("center", "not yet", 0.5, {"mean": True}).status is Status.NOT_YET


def test_a_recording_loads_without_its_optional_fields():
    (plain,) = wire.decode(zlib.decompress(recording.dump([recorded("pca_fit", "visible")])))
    for case in plain["cases"]:
        del case["criterion"], case["example"]
    for criterion in plain["criteria"]:
        del criterion["forgives_exceptions"]
    loaded = recording.load(zlib.compress(wire.encode([plain])))["pca_fit"]
    found = judge(loaded, lambda case: call_unwatched(solutions.pca_fit, case.arguments, 1))
    assert found.credit == 1

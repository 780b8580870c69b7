"""What every check notices, whichever exercise it is for."""

import functools
import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import ThreadPool

import numpy as np
import pytest
import scipy.sparse
import sklearn.preprocessing

import solutions
from labkit.checking.calling import call
from labkit.checking.judging import IGNORES_RNG, judge
from tests.exercises.harness import recorded, verdict


def test_an_answer_must_draw_from_its_rng():
    own = np.random.default_rng(0)
    found = verdict("random_subspace", lambda d, k, rng: solutions.random_subspace(d, k, own))
    assert (found.mistake, found.credit) == (IGNORES_RNG, 0.5)


def test_a_spawned_generator_is_a_use_of_rng():
    def spawning(d, k, rng):
        return solutions.random_subspace(d, k, rng.spawn(1)[0])

    assert verdict("random_subspace", spawning).credit == 1


@pytest.mark.parametrize(
    "container",
    [np.asmatrix, np.ndarray.tolist, np.ma.array, scipy.sparse.csr_array, lambda Z: Z + 1e-17j],
)
def test_any_container_will_do(container):
    assert verdict("pca_transform", lambda X, mean, W: container((X - mean) @ W)).credit == 1


@pytest.mark.parametrize("change", [np.ndarray.tolist, lambda W: W + 0j])
def test_repeated_calls_may_differ_in_their_container(change):
    def answer(d, k, rng):
        W = solutions.random_subspace(d, k, rng)
        return change(W) if W[0, 0] > 0 else W

    assert verdict("random_subspace", answer).credit == 1


def test_one_call_of_another_shape_among_many_is_wrong():
    calls = itertools.count()

    def answer(d, k, rng):
        W = solutions.random_subspace(d, k, rng)
        return W[1:] if next(calls) == 1 else W

    found = verdict("random_subspace", answer)
    assert found.credit < 1
    assert "rectangular array" in found.problem


def test_an_exception_points_at_the_student_s_own_line():
    def answer(X, mean, W):
        return np.linalg.inv(X[:, :, 0])

    assert "`return np.linalg.inv(X[:, :, 0])`: too many indices" in str(
        verdict("pca_transform", answer)
    )


def test_calling_the_reference_earns_nothing():
    def ask(case):
        return call(lambda *arguments: solutions.pca_fit(*arguments), case.arguments)

    found = judge(recorded("pca_fit", "visible"), ask)
    assert found.credit == 0
    assert "`solutions`" in found.problem


def borrowed(X):
    return sklearn.preprocessing.scale(X)


def honest(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


POOLS = {
    "submit": (ThreadPoolExecutor, lambda pool, work, X: pool.submit(work, X=X).result()),
    "executor's map": (ThreadPoolExecutor, lambda pool, work, X: next(pool.map(work, [X]))),
    "apply": (ThreadPool, lambda pool, work, X: pool.apply(work, [X])),
    "map": (ThreadPool, lambda pool, work, X: pool.map(func=work, iterable=[X])[0]),
    "imap": (ThreadPool, lambda pool, work, X: next(pool.imap(work, [X]))),
    "starmap": (ThreadPool, lambda pool, work, X: pool.starmap(work, [[X]])[0]),
}


@pytest.mark.parametrize("way", POOLS)
def test_a_thread_pool_is_watched_whenever_it_was_started(way):
    kind, run = POOLS[way]

    def in_a_new_pool(work, X):
        with kind(2) as pool:
            return run(pool, work, X)

    X = np.eye(3)
    with kind(1) as started:
        run(started, honest, X)
        for use in (in_a_new_pool, functools.partial(run, started)):
            assert call(functools.partial(use, borrowed), [X]) == {"used": "sklearn"}
            assert np.allclose(call(functools.partial(use, honest), [X])["results"][0], honest(X))
        assert run(started, lambda X: sys.getprofile(), X) is None


def test_a_plain_thread_is_watched():
    def answer(X):
        thread = threading.Thread(target=borrowed, args=[X])
        thread.start()
        thread.join()

    assert call(answer, [np.eye(3)]) == {"used": "sklearn"}
    assert threading.getprofile() is None

"""What every check notices, whichever exercise it is for."""

import numpy as np
import pytest
import scipy.sparse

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

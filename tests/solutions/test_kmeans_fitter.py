import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from labkit.datasets import load_digits
from solutions import fit_kmeans, kmeans, update_centers
from solutions.fitters.clusters import lift, lloyd

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("n_iter", [1, 3, 60])
def test_skipping_rows_changes_nothing(n_iter, rng):
    X = rng.normal(size=(5000, 3))
    start = np.vstack([X[:6], [50, 50, 50]])
    labels, M = lloyd(lift(X, np.zeros(3)), start, n_iter)
    slow_labels, slow_M = kmeans(X, start, n_iter)
    assert_array_equal(labels, slow_labels)
    assert_allclose(M, slow_M)


@pytest.mark.parametrize("offset", [0, 1e10])
def test_planted_clusters_are_found_even_one_too_rare_to_be_sampled(offset, rng, frozen):
    truth = np.repeat(range(4), [4000, 3000, 2000, 2])
    X = frozen(np.diag([30, 30, 30, 3000])[truth] + rng.normal(size=(len(truth), 4)) + offset)
    assert adjusted_rand_score(fit_kmeans(X, 4).labels, truth) == 1


@pytest.mark.parametrize(("scale", "gap"), [(1e-40, 50), (1e40, 50), (1, 1e6)])
def test_clusters_that_single_precision_cannot_tell_apart(scale, gap, rng):
    truth = np.repeat(range(4), 50)
    X = np.array([[0, 0], [0, 30], [gap, 0], [gap, 30]])[truth] + rng.normal(size=(200, 2))
    assert adjusted_rand_score(fit_kmeans(scale * X, 4).labels, truth) == 1


def test_restarts_reach_scikit_learns_objective():
    X = load_digits()[0]
    best = fit_kmeans(X, 10, n_starts=10).objective
    assert best <= fit_kmeans(X, 10).objective
    assert best < 1.001 * KMeans(10, n_init=10, random_state=0).fit(X).inertia_


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.integers(-2, 2)),
    st.integers(1, 12),
)
def test_the_result_is_a_fixed_point_even_with_ties_and_repeated_rows(X, k):
    labels, M, objective = fit_kmeans(X, min(k, len(X)))
    distances = cdist(X, M, "sqeuclidean")
    assert_allclose(distances[range(len(X)), labels], distances.min(axis=1), atol=1e-12)
    assert_allclose(objective, distances.min(axis=1).sum(), atol=1e-12)
    assert_allclose(update_centers(X, labels, M), M, atol=1e-12)

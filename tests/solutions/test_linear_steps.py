"""The exercises of assignments 1 to 6, against slow and obvious versions."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import solutions as s

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=[(30, 6), (7, 12)], ids=["tall", "wide"])
def X(request, rng, frozen):
    n, d = request.param
    return frozen(rng.normal(size=(n, d)) * rng.uniform(1, 4, d) + rng.normal(0, 5, d))


@pytest.fixture
def W(X, rng, frozen):
    return frozen(s.random_subspace(X.shape[1], 3, rng))


def assert_equal_up_to_signs(A, B):
    assert_allclose(A * np.sign(np.sum(A * B, axis=0)), B, atol=1e-9)


def test_center(X):
    Xc, mean = s.center(X)
    assert_allclose(mean, sum(X) / len(X))
    assert_allclose(Xc + mean, X)


def test_random_subspace_is_orthonormal_and_uniform(rng):
    bases = [s.random_subspace(5, 2, rng) for _ in range(1000)]
    assert_allclose(bases[0].T @ bases[0], np.eye(2), atol=1e-12)
    # The squared length of a unit vector's shadow on a uniform subspace has a known law.
    for direction in np.eye(5)[0], np.full(5, 5**-0.5):
        shadows = [np.sum((direction @ W) ** 2) for W in bases]
        assert stats.kstest(shadows, stats.beta(1, 1.5).cdf).pvalue > 0.001


def test_projection_is_the_least_squares_fit(X, W):
    coefficients, squared_errors, *_ = np.linalg.lstsq(W, X.T)
    assert_allclose(s.project(X, W), (W @ coefficients).T)
    assert_allclose(s.subspace_loss(X, W), squared_errors)


def test_kmeans_objective_is_a_factorization_error(X, rng):
    labels, M = rng.integers(3, size=len(X)), rng.normal(size=(4, X.shape[1]))
    Z = s.one_hot(labels, 4)
    assert_array_equal(Z, [[label == j for j in range(4)] for label in labels])
    slow = sum(np.sum((X[labels == j] - M[j]) ** 2) for j in range(4))
    assert_allclose(s.kmeans_objective(X, labels, M), slow)
    assert_allclose(s.factorization_error(X, Z, M), slow)
    assert_allclose(s.factorization_error(X, Z - 2, M), np.linalg.norm(X - (Z - 2) @ M) ** 2)


def test_assign_clusters(X):
    assert_array_equal(s.assign_clusters(X, X[:3] + 1), cdist(X, X[:3] + 1).argmin(axis=1))


def test_an_empty_cluster_keeps_its_centre(frozen):
    M = frozen([[0], [7], [0]])
    centres = s.update_centers(np.array([[1], [2], [9]]), np.array([0, 0, 2]), M)
    assert_array_equal(centres, [[1.5], [7], [9]])


@pytest.mark.parametrize("n_iter", [1, 2, 20])
def test_kmeans_matches_scikit_learn(X, n_iter):
    peer = KMeans(3, init=X[:3], max_iter=n_iter, tol=0).fit(X)
    labels, M = s.kmeans(X, X[:3], n_iter)
    assert_array_equal(labels, peer.labels_)
    assert_allclose(M, peer.cluster_centers_)


def test_pca_matches_scikit_learn(X):
    peer, (mean, W), unseen = PCA(3).fit(X), s.pca_fit(X, 3), 2 * X + 1
    assert_allclose(mean, peer.mean_)
    assert_equal_up_to_signs(W, peer.components_.T)
    Z = s.pca_transform(unseen, mean, W)
    assert_equal_up_to_signs(Z, peer.transform(unseen))
    assert_allclose(s.pca_reconstruct(Z, mean, W), peer.inverse_transform(peer.transform(unseen)))
    ratios = PCA().fit(X).explained_variance_ratio_
    assert_allclose(s.explained_variance_ratio(X), ratios, atol=1e-12)


@pytest.mark.parametrize(
    ("ratios", "fraction", "k"),
    [
        ([0.7, 0.2, 0.1], 0.1, 1),
        ([0.7, 0.2, 0.1], 0.7, 1),
        ([0.7, 0.2, 0.1], 0.9, 2),
        ([0.7, 0.2, 0.1], 0.9 + 1e-9, 3),
        ([0.1] * 10, 1.0, 10),
        ([0.7, 0.2, 0.1, 0, 0], 1.0, 3),
    ],
)
def test_choose_k(ratios, fraction, k):
    assert s.choose_k(np.array(ratios), fraction) == k


def test_covariance_and_its_eigenpairs(X):
    assert_allclose(s.covariance(X), np.cov(X.T, bias=True))
    variances, W = s.pca_eig(X, 3)
    assert_equal_up_to_signs(W, s.pca_fit(X, 3)[1])
    assert_allclose(variances, (X @ W).var(axis=0))


@pytest.mark.parametrize("k", [1, 3])
def test_svd_from_eig_up_to_the_rank(X, W, k):
    X = s.project(X, W)
    U, values, V = s.svd_from_eig(X, k)
    true_U, true_values, true_Vt = np.linalg.svd(X)
    assert_allclose(values, true_values[:k])
    assert_equal_up_to_signs(U, true_U[:, :k])
    assert_equal_up_to_signs(V, true_Vt[:k].T)
    assert_allclose(X @ V, U * values)


def test_power_iteration(X):
    S, start = X.T @ X, X[0]
    slow = S @ S @ start / np.linalg.norm(S @ S @ start)
    value, w = s.power_iteration(S, start, 2)
    assert_allclose(w, slow)
    assert_allclose(value, slow @ S @ slow)
    assert_allclose(s.power_iteration(S, start, 1000)[0], np.linalg.eigvalsh(S)[-1])


def test_subspace_iteration(X, W):
    slow, top = X.T @ X @ X.T @ X @ W, np.linalg.svd(X).Vh[:3].T
    for n_iter, basis in (2, slow), (1000, top):
        Q = s.subspace_iteration(X, W, n_iter)
        assert_allclose(Q @ Q.T, basis @ np.linalg.pinv(basis), atol=1e-9)


def test_standardize_tells_constant_columns_from_tiny_ones(X):
    expected = StandardScaler().fit_transform(X)
    assert_allclose(s.standardize(X), expected)
    assert_allclose(s.standardize(X * 1e-20), expected)
    constant = np.tile([0.1, 0, 1e9 / 3], (len(X), 1))
    assert_array_equal(s.standardize(np.hstack([X, constant]))[:, -3:], 0)


def test_pairwise_distances_with_repeated_rows_far_away(X):
    X = np.vstack([X, X]) + 1e8
    assert_allclose(s.pairwise_distances(X), cdist(X, X))


def test_is_isometry(W):
    assert s.is_isometry(W) is True
    assert s.is_isometry(-np.eye(3))
    for Q in W.T, 1.001 * W, np.array([[1, 0.6], [0, 0.8]]), np.diag([2, 0.5]):
        assert s.is_isometry(Q) is False


def test_distance_ratios(X, W):
    slow = [np.linalg.norm((a - b) @ W) for a, b in combinations(X, 2)] / pdist(X)
    assert_allclose(s.distance_ratios(X, W), slow)


def test_impute_with_every_number_of_known_entries(X, W, rng, frozen):
    mean, d = X.mean(axis=0), X.shape[1]
    for n_known in range(d + 1):
        known = rng.permuted(np.tile(np.arange(d) < n_known, (len(X), 1)), axis=1)
        holed = frozen(np.where(known, X, np.nan))
        filled = s.impute(holed, mean, W)
        assert_array_equal(filled[known], X[known])
        assert_array_equal(filled[0], s.impute_row(holed[0], mean, W))
        for x, mask, row in zip(X, known, filled, strict=True):
            z = np.linalg.pinv(W * mask[:, None]) @ (x - mean)
            assert_allclose(row[~mask], (mean + W @ z)[~mask])


def test_impute_iterative_recovers_a_planted_plane(rng, frozen):
    X = rng.normal(size=(40, 2)) @ rng.normal(size=(2, 10)) + 5
    missing = rng.random(X.shape) < 0.1
    holed = frozen(np.where(missing, np.nan, X))
    start = np.where(missing, np.ma.array(X, mask=missing).mean(axis=0).data, X)
    peer = PCA(2).fit(start)
    once = np.where(missing, peer.inverse_transform(peer.transform(start)), X)
    for n_iter, expected in (0, start), (1, once), (300, X):
        assert_allclose(s.impute_iterative(holed, 2, n_iter), expected)


def test_imputation_rmse():
    missing = np.array([[True, False], [False, True]])
    assert s.imputation_rmse(np.ones((2, 2)), np.array([[2, 50], [50, -6]]), missing) == 5

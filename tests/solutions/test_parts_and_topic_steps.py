"""The exercises of assignments 7 to 9, against slow and obvious versions."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from sklearn.decomposition import PCA, non_negative_factorization
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import StandardScaler, normalize

import solutions as s

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def problem(rng, frozen):
    counts = rng.poisson(1.5, (8, 11)).astype(float)
    return frozen(counts), frozen(rng.random((8, 3))), frozen(rng.random((11, 3)))


def their_step(X, Z, W, **options):
    Z, Wt, _ = non_negative_factorization(
        X, Z.copy(), W.T.copy(), 3, init="custom", max_iter=1, tol=0, **options
    )
    return Z, Wt.T


@pytest.mark.parametrize(
    ("update", "loss"), [(s.nmf_update, "frobenius"), (s.kl_nmf_update, "kullback-leibler")]
)
def test_multiplicative_updates_match_scikit_learn(problem, update, loss):
    expected = their_step(*problem, solver="mu", beta_loss=loss)
    assert_allclose(np.vstack(update(*problem)), np.vstack(expected))


@pytest.mark.parametrize("update", [s.nmf_update, s.kl_nmf_update])
def test_updates_survive_zero_rows_and_columns(problem, update):
    X, Z, W = problem
    X = np.pad(X[1:, 1:], (1, 0))
    for _ in range(50):
        Z, W = update(X, Z, W)
    assert np.isfinite(Z @ W.T).all()
    assert not Z[0].any() and not W[0].any()


def test_nmf_finds_a_planted_product(problem, rng):
    _, Z, W = problem
    found_Z, found_W = s.nmf(Z @ W.T, 3, 3000, rng)
    assert min(found_Z.min(), found_W.min()) >= 0
    assert_allclose(found_Z @ found_W.T, Z @ W.T, atol=0.01)


def test_hals_update(problem):
    X, Z, W = problem
    slow = Z.copy()
    for j in range(3):
        slow[:, j] = 0
        slow[:, j] = np.maximum((X - slow @ W.T) @ W[:, j] / (W[:, j] @ W[:, j]), 0)
    assert (slow == 0).any()
    assert_allclose(s.hals_update(X, Z, W), slow, atol=1e-10)


def test_normalize_parts(problem):
    _, Z, W = problem
    new_Z, new_W = s.normalize_parts(Z, W)
    assert_allclose(new_W, normalize(W, axis=0))
    assert_allclose(new_Z @ new_W.T, Z @ W.T)


def test_count_matrix():
    counts, vocabulary = s.count_matrix(["A cat's CAT, b2b_a", "", "café"])
    assert vocabulary == ["a", "b", "caf", "cat", "s"]
    assert_array_equal(counts, [[2, 2, 0, 2, 1], [0, 0, 0, 0, 0], [0, 0, 1, 0, 0]])


def test_tfidf_with_an_empty_document_and_an_unused_word(frozen):
    counts = frozen([[3, 1, 0], [0, 0, 0], [1, 0, 0]])
    expected = [[0.75 * math.log(1.5), 0.25 * math.log(3), 0], [0, 0, 0], [math.log(1.5), 0, 0]]
    assert_allclose(s.tfidf(counts), expected)


def test_lsi(problem):
    T = np.pad(problem[0], [(0, 0), (0, 1)], constant_values=0.1)
    Z, expected = s.lsi(T, 3), PCA(3).fit_transform(StandardScaler().fit_transform(T))
    assert_allclose(Z * np.sign(Z[0] * expected[0]), expected)


def test_cosine_similarity(rng):
    Z, z = rng.normal(size=(6, 3)), rng.normal(size=3)
    assert_allclose(s.cosine_similarity(Z, z), cosine_similarity(Z, [z])[:, 0])


def test_kl_divergence(problem):
    X, Z, W = problem
    assert_allclose(s.kl_divergence(X, Z @ W.T), special.kl_div(X, Z @ W.T).sum())


def test_nmf_to_plsa(problem):
    _, Z, W = problem
    theta, beta = s.nmf_to_plsa(Z, W)
    assert_allclose(theta.sum(axis=1), 1)
    assert_allclose(beta.sum(axis=1), 1)
    assert_allclose(theta @ beta, normalize(Z @ W.T, "l1"))


def test_plsa_step(problem, frozen):
    X, Z, W = problem
    theta, beta = map(frozen, s.nmf_to_plsa(Z, W))
    joint = theta[:, :, None] * beta
    shares = X[:, None, :] * joint / joint.sum(axis=1, keepdims=True)
    new_theta, new_beta = s.plsa_step(X, theta, beta)
    assert_allclose(new_theta, normalize(shares.sum(axis=2), "l1"))
    assert_allclose(new_beta, normalize(shares.sum(axis=0), "l1"))


def test_sample_document_has_the_dirichlet_multinomial_law(rng):
    alpha, beta = np.array([0.5, 1.5]), np.array([[0.25, 0.75, 0], [0, 0, 1]])
    counts = np.array([s.sample_document(alpha, beta, 6, rng) for _ in range(3000)])
    assert_array_equal(counts.sum(axis=1), 6)
    assert_allclose(counts.mean(axis=0), 6 * alpha / 2 @ beta, rtol=0.1)
    expected = len(counts) * stats.betabinom(6, 1.5, 0.5).pmf(range(7))
    assert stats.chisquare(np.bincount(counts[:, 2]), expected).pvalue > 0.001


@pytest.mark.parametrize("n_iter", [0, 1, 30])
def test_lda_infer(problem, frozen, n_iter):
    X, _, W = problem
    alpha, beta = frozen([0.1, 0.5, 2]), frozen(normalize(W.T, "l1"))
    gamma = alpha + X[0].sum() / 3
    tokens = np.repeat(range(11), X[0].astype(int))
    for _ in range(n_iter):
        logs = special.digamma(gamma) - special.digamma(gamma.sum())
        gamma = alpha + sum(special.softmax(logs + np.log(beta[:, word])) for word in tokens)
    assert_allclose(s.lda_infer(X[0], alpha, beta, n_iter), gamma)

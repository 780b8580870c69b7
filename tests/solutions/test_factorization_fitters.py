"""NMF, KL-NMF, PLSA and LDA."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import coo_matrix, csc_array, csr_array
from scipy.spatial.distance import cdist
from scipy.special import digamma, kl_div
from sklearn.decomposition import NMF, LatentDirichletAllocation

import solutions as s
from labkit.datasets import load_digits, load_encyclopedia
from solutions.fitters import descent
from solutions.fitters.hals import hals_sweep

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)
every_fitter = pytest.mark.parametrize("fit", [s.fit_nmf, s.fit_kl_nmf, s.fit_plsa, s.fit_lda])


@pytest.fixture
def topics(rng):
    return rng.dirichlet(np.full(40, 0.1), size=4)


@pytest.fixture
def counts(topics, rng, frozen):
    return frozen([s.sample_document(np.full(4, 0.25), topics, 80, rng) for _ in range(200)])


@pytest.fixture(scope="module")
def encyclopedia():
    return load_encyclopedia()


def test_the_fast_sweep_is_the_exercise(rng):
    X, Z, W = rng.random((9, 7)), rng.random((9, 3)), rng.random((7, 3))
    assert_allclose(hals_sweep(Z.T, W.T @ X.T, W.T @ W).T, s.hals_update(X, Z, W), atol=1e-10)


@pytest.mark.parametrize("fit", [s.fit_nmf, s.fit_kl_nmf])
@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_planted_parts_are_recovered_at_any_scale(fit, scale, rng):
    Z, W = (rng.random((size, 4)) * (rng.random((size, 4)) < 0.5) for size in (60, 40))
    model = fit(scale * Z @ W.T, 4)
    assert_allclose(model.Z @ model.W.T / scale, Z @ W.T, atol=1e-3)
    assert cdist(W.T, model.W.T, "cosine").min(axis=1).max() < 1e-4


@pytest.mark.parametrize("fit", [s.fit_plsa, s.fit_lda])
def test_planted_topics_are_recovered(fit, counts, topics):
    assert cdist(topics, fit(counts, 4).beta, "cityblock").min(axis=1).max() < 0.12


def test_nmf_does_as_well_as_scikit_learn():
    X = load_digits()[0]
    Z, W, losses = s.fit_nmf(X, 16)
    assert_allclose(losses[-1], s.factorization_error(X, Z, W.T))
    assert losses[-1] <= NMF(16, random_state=0).fit(X).reconstruction_err_ ** 2


def test_kl_nmf_does_as_well_as_scikit_learn(counts):
    Z, W, losses = s.fit_kl_nmf(counts, 4, tol=1e-7)
    peer = NMF(4, solver="mu", beta_loss="kullback-leibler", random_state=0).fit(counts)
    assert_allclose(losses[-1], kl_div(counts, Z @ W.T).sum())
    assert losses[-1] <= peer.reconstruction_err_**2 / 2


def test_plsa_ends_at_a_fixed_point_of_the_exercise(counts):
    theta, beta, _ = s.fit_plsa(counts, 4, tol=0)
    new_theta, new_beta = s.plsa_step(counts, theta, beta)
    assert_allclose(new_theta, theta, atol=1e-5)
    assert_allclose(new_beta, beta, atol=1e-5)


def test_lda_has_scikit_learns_bound_and_does_as_well(counts):
    model = s.fit_lda(counts, 4, alpha=0.7, eta=0.1, tol=0)
    for document, gamma in zip(counts[:5], model.gamma, strict=False):
        weights = np.exp(digamma(model.lam) - digamma(model.lam.sum(axis=1))[:, None])
        assert_allclose(s.lda_infer(document, np.full(4, 0.7), weights, 200), gamma, rtol=1e-4)
    peer = LatentDirichletAllocation(4, doc_topic_prior=0.7, topic_word_prior=0.1, random_state=0)
    assert model.losses[-1] <= -peer.fit(counts).score(counts)
    peer.components_, peer.exp_dirichlet_component_ = model.lam, np.ascontiguousarray(weights)
    assert_allclose(model.losses[-1], -peer.score(counts), rtol=1e-6)


def test_lda_survives_tiny_priors_and_weights(counts):
    assert np.isfinite(s.fit_lda(counts * 1e-5, 4, alpha=1e-6, eta=1e-6).losses).all()


@every_fitter
@pytest.mark.parametrize("form", [csr_array, csc_array, coo_matrix, np.ndarray.tolist])
def test_every_container_gives_the_same_loss(fit, form, counts):
    assert_allclose(fit(form(counts), 4).losses[-1], fit(counts, 4).losses[-1], rtol=1e-6)


@every_fitter
@pytest.mark.parametrize("scale", [1e-30, 1e-5, 1, 1e4])
def test_single_precision_steps_do_not_show_in_the_result(fit, scale, counts, monkeypatch):
    expected = fit(scale * counts, 4)
    monkeypatch.setattr(descent, "FEW_ENTRIES", 0)
    model = fit(scale * counts, 4)
    assert all(part.dtype == float for part in model)
    assert (np.diff(model.losses) <= 0).all()
    assert_allclose(model.losses[-1], expected.losses[-1], rtol=1e-4)


def test_an_exact_factorisation_is_found_beyond_single_precision(rng):
    Z, W = (rng.random((size, 4)) * (rng.random((size, 4)) < 0.5) for size in (150, 100))
    model = s.fit_nmf(Z @ W.T, 4)
    assert_allclose(model.Z @ model.W.T, Z @ W.T, atol=1e-6)


@every_fitter
def test_stored_zeros_and_duplicates_are_read_and_left_alone(fit):
    X = csr_array(([1.0, 2, 0, 4, 1], [0, 0, 1, 1, 0], [0, 3, 5]))
    assert_allclose(fit(X, 1).losses[-1], fit([[3, 0], [1, 4]], 1).losses[-1])
    assert_array_equal(X.data, [1, 2, 0, 4, 1])


@every_fitter
@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    arrays(
        int, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.sampled_from([0, 1, 90])
    ).filter(np.any),
    st.integers(1, 7),
)
def test_loss_falls_and_factors_stay_valid_on_degenerate_counts(fit, X, k):
    model = fit(X, min(k, *X.shape), max_iter=30)
    assert (np.diff(model.losses) <= 0).all()
    for factor in model[:2]:
        assert np.isfinite(factor).all() and factor.min() >= 0
        if fit in (s.fit_plsa, s.fit_lda):
            assert_allclose(factor.sum(axis=1), 1)


@pytest.mark.parametrize("fit", [s.fit_plsa, s.fit_lda])
def test_the_whole_encyclopedia_gives_topics_that_follow_its_subjects(fit, encyclopedia):
    theta = fit(encyclopedia.counts, 20).theta
    _, subjects = np.unique(encyclopedia.subjects, return_inverse=True)
    table = s.one_hot(theta.argmax(axis=1), 20).T @ s.one_hot(subjects, subjects.max() + 1)
    purity, largest_subject = table.max(axis=1).sum(), table.sum(axis=0).max()
    assert purity > 2 * largest_subject

"""Latent Dirichlet allocation by variational Bayes, on all the documents at once."""

from typing import NamedTuple

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.descent import Factors, descend, refine, rough_copy
from solutions.fitters.plsa import geometric_leap, rough_topics, share_counts
from solutions.fitters.validation import (
    Data,
    Seed,
    Sparse,
    check_integer,
    check_positive,
    sparse_counts,
)
from solutions.topics import normalize_rows

START_TOL = 1e-3
START_ROUNDS = 15
START_MAX_ITER = 500


class LDAModel(NamedTuple):
    """theta and beta are the means of Dirichlet posteriors with parameters gamma and lam."""

    theta: Matrix
    beta: Matrix
    gamma: Matrix
    lam: Matrix
    losses: Vector


def fit_lda(
    X: Data,
    k: int,
    *,
    alpha: float | None = None,
    eta: float | None = None,
    max_iter: int = 500,
    tol: float = 1e-4,
    rng: Seed = 0,
) -> LDAModel:
    """Return k topics of the counts X. The loss is minus the evidence lower bound.

    alpha and eta set the symmetric Dirichlet priors on mixtures and on topics, 1 / k by default.
    """
    X = sparse_counts(X)
    check_integer("k", k, 1, min(X.shape))
    alpha = 1 / k if alpha is None else alpha
    eta = 1 / k if eta is None else eta
    check_positive("alpha", alpha)
    check_positive("eta", eta)
    alpha, eta = float(alpha), float(eta)  # a NumPy scalar would force double precision
    x_log_x = X.data @ np.log(X.data)

    # This is the E-step of PLSA with exp E[ln p] in place of each probability p.
    def step(X: Sparse, gamma: Matrix, lam_t: Matrix) -> tuple[float, Factors]:
        Z, mixture_cost = _weights_and_divergence(gamma, alpha)
        Wt, topic_cost = _weights_and_divergence(lam_t.T, eta)
        misfit, (by_document, by_word) = share_counts(X, Z, Wt.T)
        loss = misfit - x_log_x + mixture_cost + topic_cost
        return loss, (alpha + by_document, eta + by_word)

    # Sparse priors lock a word into its first topic, so let the topics form without them.
    # Which start ends lower depends on how far the documents mix their topics: try both.
    (Z, W), _ = rough_topics(X, k, START_MAX_ITER, START_TOL, rng)
    starts = [(alpha + A, eta + B) for A, B in [(Z, W), _one_topic_each(X, Z, eta)]]
    # Extreme priors make weights that are too small for single precision, or a loss that cancels.
    X_rough = rough_copy(X) if all(1e-3 <= prior <= 10 for prior in (alpha, eta)) else X
    runs = (descend(step, geometric_leap, X_rough, start, max_iter, tol) for start in starts)
    best = min(runs, key=lambda run: run[1][-1])
    (gamma, lam_t), losses = refine(step, geometric_leap, X, best, max_iter, tol)
    theta, beta = normalize_rows(gamma), normalize_rows(lam_t.T)
    return LDAModel(theta, beta, gamma, lam_t.T, losses)


def _one_topic_each(X: Sparse, Z: Matrix, eta: float) -> Factors:
    """Return counts by document and by word, from EM for a model with one topic a document."""
    from scipy.special import softmax

    membership = normalize_rows(Z + Z.mean() / 100)
    for _ in range(START_ROUNDS):
        beta = normalize_rows(eta + membership.T @ X)
        membership = softmax(X @ np.log(beta.T), axis=1)
    # Spread half of each document evenly, so that it can still take up other topics.
    mixtures = (membership + 1 / Z.shape[1]) / 2
    return X.sum(axis=1)[:, None] * mixtures, X.T @ membership


def _weights_and_divergence(posterior: Matrix, prior: float) -> tuple[Matrix, float]:
    """Return exp E[ln p] for each row's Dirichlet, and their total KL divergence to the prior."""
    from scipy.special import digamma, gammaln

    n, size = posterior.shape
    totals = posterior.sum(axis=1, keepdims=True, dtype=float)
    expected_log = digamma(posterior) - digamma(totals).astype(posterior.dtype)
    divergence = (
        np.sum((posterior - prior) * expected_log, dtype=float)
        + (gammaln(totals).sum() - gammaln(posterior).sum(dtype=float))
        - n * (gammaln(size * prior) - size * gammaln(prior))
    )
    lowest = 0.42 * np.log(np.finfo(posterior.dtype).tiny)  # two weights must not multiply to 0
    return np.exp(np.maximum(expected_log, lowest)), float(divergence)

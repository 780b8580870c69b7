"""Latent Dirichlet allocation by variational Bayes, on all the documents at once."""

from typing import NamedTuple

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.descent import Factors, descend
from solutions.fitters.plsa import fit_kl_nmf, geometric_leap, share_counts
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
LOWEST_LOG = -300  # the product of two weights must not underflow to 0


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
    x_log_x = X.data @ np.log(X.data)

    # This is the E-step of PLSA with exp E[ln p] in place of each probability p.
    def step(gamma: Matrix, lam_t: Matrix) -> tuple[float, Factors]:
        Z, mixture_cost = _weights_and_divergence(gamma, alpha)
        Wt, topic_cost = _weights_and_divergence(lam_t.T, eta)
        misfit, (by_document, by_word) = share_counts(X, Z, Wt.T)
        loss = misfit - x_log_x + mixture_cost + topic_cost
        return loss, (alpha + by_document, eta + by_word)

    # Sparse priors lock a word into its first topic, so let the topics form without them.
    # Which start ends lower depends on how far the documents mix their topics: try both.
    Z, W, _ = fit_kl_nmf(X, k, tol=START_TOL, rng=rng)
    starts = [(Z, W * Z.sum(axis=0)), _one_topic_each(X, Z, eta)]
    runs = (descend(step, geometric_leap, (alpha + A, eta + B), max_iter, tol) for A, B in starts)
    (gamma, lam_t), losses = min(runs, key=lambda run: run[1][-1])
    return LDAModel(normalize_rows(gamma), normalize_rows(lam_t.T), gamma, lam_t.T, losses)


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
    totals = posterior.sum(axis=1, keepdims=True)
    expected_log = digamma(posterior) - digamma(totals)
    divergence = (
        np.sum((posterior - prior) * expected_log)
        + (gammaln(totals).sum() - gammaln(posterior).sum())
        - n * (gammaln(size * prior) - size * gammaln(prior))
    )
    return np.exp(np.maximum(expected_log, LOWEST_LOG)), float(divergence)

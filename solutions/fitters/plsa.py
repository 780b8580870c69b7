"""PLSA by EM on sparse counts, and KL-NMF, which is the same model on another scale."""

from functools import partial
from typing import NamedTuple

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.descent import (
    Descent,
    Factorization,
    Factors,
    descend,
    join_losses,
    rough_copy,
    svd_start,
)
from solutions.fitters.validation import Data, Seed, Sparse, sparse_counts
from solutions.topics import normalize_rows

BLOCK_ENTRIES = 8192  # few enough for their rows of both factors to stay in the cache

# EM multiplies, so a probability near 0 takes very long to recover. A small pseudo-count keeps
# each one within reach while the topics form; a negligible one then removes the bias.
ROUGH_PSEUDO_COUNT, FINAL_PSEUDO_COUNT = 1e-4, 1e-12


class TopicModel(NamedTuple):
    """theta holds P(topic | document) and beta P(word | topic). losses ends with their loss."""

    theta: Matrix
    beta: Matrix
    losses: Vector


def fit_plsa(
    X: Data, k: int, *, max_iter: int = 500, tol: float = 1e-4, rng: Seed = 0
) -> TopicModel:
    """Return the k topics and the mixtures that locally maximise the likelihood of the counts X.

    The loss is the KL divergence between X and the counts that the model expects, which is the
    negative log-likelihood plus a constant. An empty document gets the uniform mixture.
    """
    X = sparse_counts(X)
    factors, rough = rough_topics(X, k, max_iter, tol, rng)
    step = partial(_em_step, FINAL_PSEUDO_COUNT * float(X.data.mean()))
    (by_document, by_word), final = descend(step, geometric_leap, X, factors, max_iter, tol)
    theta, beta = normalize_rows(by_document), normalize_rows(by_word.T)
    return TopicModel(theta, beta, join_losses(rough, final))


def fit_kl_nmf(
    X: Data, k: int, *, max_iter: int = 500, tol: float = 1e-4, rng: Seed = 0
) -> Factorization:
    """Return non-negative Z and W that locally minimise the KL divergence between X and ZWᵀ.

    At any minimum ZWᵀ has the row sums of X, so this is PLSA times the documents' lengths.
    """
    X = sparse_counts(X)
    theta, beta, losses = fit_plsa(X, k, max_iter=max_iter, tol=tol, rng=rng)
    return Factorization(X.sum(axis=1)[:, None] * theta, beta.T, losses)


def rough_topics(X: Sparse, k: int, max_iter: int, tol: float, rng: Seed) -> Descent:
    """Return the expected counts by document and by word after the first stage, and its losses."""
    Z, W = svd_start(X, k, np.random.default_rng(rng))
    step = partial(_em_step, ROUGH_PSEUDO_COUNT * float(X.data.mean()))
    return descend(step, geometric_leap, rough_copy(X), (Z + Z.mean(), W + W.mean()), max_iter, tol)


def share_counts(X: Sparse, Z: Matrix, W: Matrix) -> tuple[float, Factors]:
    """Share each count X[i, j] among the topics t in proportion to Z[i, t] W[j, t].

    Return Σ x ln(x / y), where Y = ZWᵀ, and the shares summed by document (n, k) and by word
    (d, k). Y is computed only where X is not 0, so the cost is k for each stored count.
    """
    rows = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
    ratios = np.empty_like(X.data)
    for start in range(0, X.nnz, BLOCK_ENTRIES):
        block = slice(start, start + BLOCK_ENTRIES)
        terms = Z.take(rows[block], axis=0)
        terms *= W.take(X.indices[block], axis=0)
        ratios[block] = X.data[block] / row_sums(terms)
    R = type(X)((ratios, X.indices, X.indptr), shape=X.shape)
    return float(np.sum(X.data * np.log(ratios), dtype=float)), (Z * (R @ W), W * (R.T @ Z))


def row_sums(A: Matrix | Sparse) -> Vector:
    """Return A.sum(axis=1), several times faster when the rows are short."""
    return A @ np.ones(A.shape[1], A.dtype)


def geometric_leap(new: Matrix, old: Matrix, momentum: float) -> Matrix:
    """Carry on past new in a straight line in logarithms, which keeps every entry positive."""
    return new * np.exp(momentum * np.log(new / old))  # faster than a power


def _em_step(
    pseudo_count: float, X: Sparse, by_document: Matrix, by_word: Matrix
) -> tuple[float, Factors]:
    """Turn expected counts into probabilities (M-step), and those into new counts (E-step)."""
    Z = by_document * (row_sums(X) / row_sums(by_document))[:, None]
    W = by_word / by_word.sum(axis=0, dtype=float).astype(X.dtype)
    # ZWᵀ has the same total as X, so the terms -x + y of the KL divergence cancel.
    loss, (by_document, by_word) = share_counts(X, Z, W)
    return loss, (by_document + pseudo_count, by_word + pseudo_count)

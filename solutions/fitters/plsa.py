"""PLSA by EM on sparse counts, and KL-NMF, which is the same model on another scale."""

from functools import partial
from typing import NamedTuple

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.descent import Factorization, Factors, descend, svd_start
from solutions.fitters.validation import Data, Seed, Sparse, sparse_counts
from solutions.topics import normalize_rows

BLOCK_ENTRIES = 4096  # few enough for their rows of both factors to stay in the cache

# EM multiplies, so a probability near 0 takes very long to recover. A small pseudo-count keeps
# each one within reach while the topics form; a negligible one then removes the bias.
PSEUDO_COUNTS = (1e-4, 1e-12)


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
    Z, W = svd_start(X, k, np.random.default_rng(rng))
    factors = Z + Z.mean(), W + W.mean()
    stages = []
    for pseudo_count in PSEUDO_COUNTS:
        step = partial(_em_step, X, pseudo_count * X.data.mean())
        factors, losses = descend(step, geometric_leap, factors, max_iter, tol)
        stages.append(losses)
    return TopicModel(
        normalize_rows(factors[0]), normalize_rows(factors[1].T), np.concatenate(stages)
    )


def fit_kl_nmf(
    X: Data, k: int, *, max_iter: int = 500, tol: float = 1e-4, rng: Seed = 0
) -> Factorization:
    """Return non-negative Z and W that locally minimise the KL divergence between X and ZWᵀ.

    At any minimum ZWᵀ has the row sums of X, so this is PLSA times the documents' lengths.
    """
    X = sparse_counts(X)
    theta, beta, losses = fit_plsa(X, k, max_iter=max_iter, tol=tol, rng=rng)
    return Factorization(X.sum(axis=1)[:, None] * theta, beta.T, losses)


def share_counts(X: Sparse, Z: Matrix, W: Matrix) -> tuple[float, Factors]:
    """Share each count X[i, j] among the topics t in proportion to Z[i, t] W[j, t].

    Return Σ x ln(x / y), where Y = ZWᵀ, and the shares summed by document (n, k) and by word
    (d, k). Y is computed only where X is not 0, so the cost is k for each stored count.
    """
    rows = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
    ratio = X.copy()
    for start in range(0, X.nnz, BLOCK_ENTRIES):
        block = slice(start, start + BLOCK_ENTRIES)
        ratio.data[block] /= np.vecdot(Z.take(rows[block], 0), W.take(X.indices[block], 0))
    return float(X.data @ np.log(ratio.data)), (Z * (ratio @ W), W * (ratio.T @ Z))


def geometric_leap(new: Matrix, old: Matrix, momentum: float) -> Matrix:
    """Carry on past new in a straight line in logarithms, which keeps every entry positive."""
    return new * (new / old) ** momentum


def _em_step(
    X: Sparse, pseudo_count: float, by_document: Matrix, by_word: Matrix
) -> tuple[float, Factors]:
    """Turn expected counts into probabilities (M-step), and those into new counts (E-step)."""
    Z = X.sum(axis=1)[:, None] * normalize_rows(by_document)
    W = by_word / by_word.sum(axis=0)
    # ZWᵀ has the same total as X, so the terms -x + y of the KL divergence cancel.
    loss, (by_document, by_word) = share_counts(X, Z, W)
    return loss, (by_document + pseudo_count, by_word + pseudo_count)

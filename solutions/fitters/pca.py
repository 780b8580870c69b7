"""Principal component analysis, exact and randomised."""

from typing import NamedTuple

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.singular import sketched_singular, top_eigenpairs, top_singular
from solutions.fitters.validation import Data, Seed, check_integer, real_matrix

BLOCK_ROWS = 1024


class PCAModel(NamedTuple):
    """X ≈ mean + ZWᵀ. The variances along the columns of W divide by n, and decrease."""

    mean: Vector
    W: Matrix
    variances: Vector


def exact_pca(X: Data, k: int) -> PCAModel:
    """Return the top k principal components of X, which may be tall or wide."""
    X, mean = _data_and_mean(X, k)
    n, d = X.shape
    found = top_eigenpairs(_scatter_matrix(X, mean), k) if n >= d else None
    return _model(mean, *(found or top_singular(X - mean, k)), n)


def randomized_pca(X: Data, k: int, *, n_iter: int = 4, rng: Seed = 0) -> PCAModel:
    """Return nearly the top k principal components, in 2 n_iter products with X.

    This beats exact_pca when k is far below both n and d.
    """
    X, mean = _data_and_mean(X, k)
    check_integer("n_iter", n_iter, 1)
    s, W = sketched_singular(X - mean, k, n_iter, np.random.default_rng(rng))
    return _model(mean, s, W, len(X))


def _data_and_mean(X: Data, k: int) -> tuple[Matrix, Vector]:
    X = real_matrix(X)
    check_integer("k", k, 1, min(X.shape))
    return X, np.ones(len(X)) @ X / len(X)


def _scatter_matrix(X: Matrix, mean: Vector) -> Matrix:
    """Return XcᵀXc, centring a block at a time so that X is never copied whole."""
    # XᵀX - n mean meanᵀ would skip the centring, but cancels to noise on off-centre data.
    blocks = (X[start : start + BLOCK_ROWS] - mean for start in range(0, len(X), BLOCK_ROWS))
    return np.asarray(sum(block.T @ block for block in blocks))


def _model(mean: Vector, s: Vector, W: Matrix, n: int) -> PCAModel:
    """Fix the free signs, so that the largest entry of each component is positive."""
    largest = W[np.abs(W).argmax(axis=0), np.arange(len(s))]
    return PCAModel(mean, W * np.sign(largest), s**2 / n)

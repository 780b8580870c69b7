"""Principal component analysis, exact and randomised."""

from typing import NamedTuple

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.krylov import suits_lanczos
from solutions.fitters.singular import (
    sketched_singular,
    suits_sketch,
    top_eigenpairs,
    top_singular,
    trusted_roots,
)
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
    found = None
    if n >= d and not suits_lanczos(d, k):
        scatter, cancelled = _scatter_matrix(X, mean)
        found = trusted_roots(*top_eigenpairs(scatter, k), cancelled)
    return _model(mean, *(found or top_singular(X - mean, k)), n)


def randomized_pca(X: Data, k: int, *, n_iter: int = 4, rng: Seed = 0) -> PCAModel:
    """Return nearly the top k principal components, in 2 n_iter products with X.

    This beats exact_pca when k is far below both n and d.
    """
    X, mean = _data_and_mean(X, k)
    check_integer("n_iter", n_iter, 1)
    rng = np.random.default_rng(rng)
    if not suits_sketch(X, k, n_iter):
        return exact_pca(X, k)
    found = _single_precision_sketch(X, mean, k, n_iter, rng)
    return _model(mean, *(found or sketched_singular(X - mean, k, n_iter, rng)), len(X))


def _single_precision_sketch(
    X: Matrix, mean: Vector, k: int, n_iter: int, rng: np.random.Generator
) -> tuple[Vector, Matrix] | None:
    """Return (s, V) in about half the time, or None where single precision is too coarse."""
    with np.errstate(over="ignore"):
        Xc = np.subtract(X, mean, out=np.empty_like(X, np.float32))
        total = float(np.linalg.norm(Xc)) ** 2
    if not 1e-20 < total < 1e20:  # well within the range of a float32
        return None
    s, V = sketched_singular(Xc, k, n_iter, rng)
    # The sketch of data that is nearly of rank k is exact, and should keep all its digits.
    return (s, V) if s @ s < 0.99 * total else None


def _data_and_mean(X: Data, k: int) -> tuple[Matrix, Vector]:
    X = real_matrix(X)
    check_integer("k", k, 1, min(X.shape))
    return X, np.ones(len(X)) @ X / len(X)


def _scatter_matrix(X: Matrix, mean: Vector) -> tuple[Matrix, float]:
    """Return XcᵀXc without a copy of X, and the size of the term that cancelled in it."""
    offset = len(X) * float(mean @ mean)
    if offset <= 0.9 * np.linalg.norm(X) ** 2:  # the subtraction loses at most one digit
        return X.T @ X - len(X) * np.outer(mean, mean), offset
    blocks = (X[start : start + BLOCK_ROWS] - mean for start in range(0, len(X), BLOCK_ROWS))
    return np.asarray(sum(block.T @ block for block in blocks)), 0


def _model(mean: Vector, s: Vector, W: Matrix, n: int) -> PCAModel:
    """Fix the free signs, so that the largest entry of each component is positive."""
    largest = W[np.abs(W).argmax(axis=0), np.arange(len(s))]
    return PCAModel(mean, W * np.sign(largest), s**2 / n)

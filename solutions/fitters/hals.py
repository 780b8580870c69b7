"""Non-negative matrix factorisation for the squared error, by HALS with momentum."""

from itertools import compress

import numpy as np

from solutions.arrays import Matrix
from solutions.fitters.descent import Factorization, Factors, descend, refine, rough_copy, svd_start
from solutions.fitters.validation import Data, Seed, Sparse, non_negative_matrix


def fit_nmf(
    X: Data, k: int, *, max_iter: int = 500, tol: float = 1e-4, rng: Seed = 0
) -> Factorization:
    """Return non-negative Z and W that locally minimise ‖X - ZWᵀ‖²; X may be sparse."""
    X = non_negative_matrix(X)
    total = float((X * X).sum())

    # The factors are held transposed, so that each part is contiguous in memory.
    def step(X: Matrix | Sparse, Zt: Matrix, Wt: Matrix) -> tuple[float, Factors]:
        overlaps, gram = Wt @ X.T, Wt @ Wt.T
        # Expanding the square gives the loss from products that the sweep needs anyway.
        loss = total - 2 * _inner(Zt, overlaps) + _inner(Zt @ Zt.T, gram)
        Zt = hals_sweep(Zt, overlaps, gram)
        return max(loss, 0.0), (Zt, hals_sweep(Wt, Zt @ X, Zt @ Zt.T))

    Z, W = svd_start(X, k, np.random.default_rng(rng))
    rough = descend(step, _leap, rough_copy(X), (Z.T.copy(), W.T.copy()), max_iter, tol)
    (Zt, Wt), losses = refine(step, _leap, X, rough, max_iter, tol)
    return Factorization(Zt.T, Wt.T, losses)


def hals_sweep(Zt: Matrix, overlaps: Matrix, gram: Matrix) -> Matrix:
    """Return the transpose of the exercise `hals_update`, given Zᵀ, WᵀXᵀ and WᵀW."""
    Zt = Zt.copy()
    # An all-zero part leaves its coefficients free. Keeping them lets it return in the next sweep.
    is_used = gram.diagonal() > 0
    squared_lengths = np.where(is_used, gram.diagonal(), 1)[:, None]
    targets, others = np.divide(overlaps, squared_lengths, order="C"), gram / squared_lengths
    np.fill_diagonal(others, 0)
    zeros = np.zeros_like(Zt[0])  # NumPy compares two arrays faster than an array and a number
    for row, target, weights in compress(zip(Zt, targets, others, strict=True), is_used):
        target -= weights.dot(Zt)
        np.maximum(target, zeros, out=row)
    return Zt


def _inner(A: Matrix, B: Matrix) -> float:
    """Return Σ AB, added up in double precision, since the terms of the loss nearly cancel."""
    return float((A * B).sum(dtype=float))


def _leap(new: Matrix, old: Matrix, momentum: float) -> Matrix:
    return np.maximum(new + momentum * (new - old), 0)

"""Non-negative matrix factorisation for the squared error, by HALS with momentum."""

import numpy as np

from solutions.arrays import Matrix
from solutions.fitters.descent import Factorization, Factors, descend, svd_start
from solutions.fitters.validation import Data, Seed, non_negative_matrix


def fit_nmf(
    X: Data, k: int, *, max_iter: int = 500, tol: float = 1e-4, rng: Seed = 0
) -> Factorization:
    """Return non-negative Z and W that locally minimise ‖X - ZWᵀ‖²; X may be sparse."""
    X = non_negative_matrix(X)
    total = (X * X).sum()

    # The factors are held transposed, so that each part is contiguous in memory.
    def step(Zt: Matrix, Wt: Matrix) -> tuple[float, Factors]:
        overlaps, gram = Wt @ X.T, Wt @ Wt.T
        # Expanding the square gives the loss from products that the sweep needs anyway.
        loss = total - 2 * np.vdot(Zt, overlaps) + np.vdot(Zt @ Zt.T, gram)
        Zt = hals_sweep(Zt, overlaps, gram)
        return max(loss, 0.0), (Zt, hals_sweep(Wt, Zt @ X, Zt @ Zt.T))

    Z, W = svd_start(X, k, np.random.default_rng(rng))
    (Zt, Wt), losses = descend(step, _leap, (Z.T.copy(), W.T.copy()), max_iter, tol)
    return Factorization(Zt.T, Wt.T, losses)


def hals_sweep(Zt: Matrix, overlaps: Matrix, gram: Matrix) -> Matrix:
    """Return the transpose of the exercise `hals_update`, given Zᵀ, WᵀXᵀ and WᵀW."""
    Zt = Zt.copy()
    squared_lengths = gram.diagonal()
    others = gram - np.diag(squared_lengths)
    # An all-zero part leaves its coefficients free. Keeping them lets it return in the next sweep.
    for j in np.flatnonzero(squared_lengths):
        np.maximum((overlaps[j] - others[j] @ Zt) / squared_lengths[j], 0, out=Zt[j])
    return Zt


def _leap(new: Matrix, old: Matrix, momentum: float) -> Matrix:
    return np.maximum(new + momentum * (new - old), 0)

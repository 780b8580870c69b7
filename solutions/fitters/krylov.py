"""Krylov spaces: the span of V, (AᵀA)V, (AᵀA)²V, ... soon holds the top singular vectors of A.

A basis is held with one vector a row, since BLAS multiplies a few rows faster than a few columns.
"""

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.validation import Sparse

BLOCK = 8  # vectors that Lanczos adds in a step, so that they share one pass over the data
ROUNDING = 1e-14  # a residual that is this fraction of the top eigenvalue is rounding error
TIE = 1e-9  # eigenvalues that differ by this fraction of the top one may be equal


def sketch(
    A: Matrix | Sparse, width: int, n_iter: int, rng: np.random.Generator
) -> tuple[Matrix, Matrix]:
    """Return (Q, QAᵀ), where Q is an orthonormal basis of GA, GA(AᵀA), ... for a random G.

    Only the products with A take its precision.
    """
    n, d = A.shape
    Q = np.empty((0, d))
    coordinates = [rng.standard_normal((width, n)).astype(A.dtype)]
    for _ in range(n_iter):
        block = _new_directions((coordinates[-1] @ A).astype(float), Q)
        Q = np.vstack([Q, block])
        coordinates.append(block.astype(A.dtype) @ A.T)
    return Q, np.vstack(coordinates[1:], dtype=float)


def suits_lanczos(size: int, k: int) -> bool:
    """Return whether `lanczos` is likely to cost less than forming a Gram matrix of this size."""
    # It needs about 3k + 120 vectors, and that matrix costs as much as size / 8 of them.
    return 3 * k + 120 <= size / 8


def lanczos(A: Matrix, k: int) -> tuple[Vector, Matrix] | None:
    """Return the top k eigenpairs of S = AᵀA, in rising order and exact to rounding.

    S is never formed. The basis Q grows until the eigenvectors of the small matrix QSQᵀ give
    those of S. Return None if that takes too long, or if one may be missing.
    """
    size = A.shape[1]
    limit = size // 6
    Q, projected = np.empty((limit, size)), np.zeros((limit, limit))
    product = np.random.default_rng(0).standard_normal((BLOCK, size))
    for used in range(BLOCK, limit + 1, BLOCK):
        latest = slice(used - BLOCK, used)
        Q[latest] = _new_directions(product, Q[: latest.start])
        product = Q[latest] @ A.T @ A
        projected[latest, :used] = product @ Q[:used].T  # eigh reads only the lower triangle
        if used < 3 * k or used % (2 * BLOCK):
            continue  # checks are not free
        values, vectors = np.linalg.eigh(projected[:used, :used])
        values, vectors = values[-k:], vectors[:, -k:]
        # S takes only the latest block out of the span of Q, so this is each vS - λv.
        residuals = vectors[latest].T @ (product - projected[latest, :used] @ Q[:used])
        if (np.abs(residuals).max(axis=1) * np.sqrt(size) <= ROUNDING * values[-1]).all():
            return None if _may_hide_copies(values) else (values, Q[:used].T @ vectors)
    return None


def _may_hide_copies(values: Vector) -> bool:
    """A Krylov space holds at most BLOCK eigenvectors of one eigenvalue, so there may be more."""
    spans = values[BLOCK - 1 :] - values[: 1 - BLOCK]
    return bool((spans <= TIE * values[-1]).any())


def _new_directions(block: Matrix, Q: Matrix) -> Matrix:
    """Return orthonormal rows that are perpendicular to those of Q, and with them span block."""
    new = np.linalg.qr((block - block @ Q.T @ Q).T).Q.T
    # Where the subtraction cancelled, QR has magnified its rounding errors: subtract again.
    overlaps = new @ Q.T
    if np.linalg.norm(overlaps) < 1e-8:  # the lengths change by the square of this
        return new - overlaps @ Q
    return np.linalg.qr(np.vstack([Q, block]).T).Q.T[len(Q) :]  # slower, but always safe

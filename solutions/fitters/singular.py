"""The top singular values and right singular vectors of a matrix, exactly or from a sketch."""

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.validation import Sparse

# A Gram matrix squares the singular values. Its error in component j is about s₁ / 2sⱼ times
# that of the SVD, so it is trusted only while the values wanted are within this factor.
MAX_SPREAD = 100
OVERSAMPLING = 10


def top_eigenpairs(gram: Matrix, k: int) -> tuple[Vector, Matrix] | None:
    """Return the roots of the top k eigenvalues and their vectors, or None if inaccurate."""
    from scipy.linalg import eigh

    size = len(gram)
    if 10 * k <= size:  # so few that it pays to compute only those
        values, vectors = eigh(gram, subset_by_index=(size - k, size - 1))
    else:
        values, vectors = np.linalg.eigh(gram)
    if len(values) < k:  # LAPACK can come up short when it must split a tie
        return None
    values, vectors = values[::-1][:k], vectors[:, ::-1][:, :k]
    if values[-1] <= max(values[0] / MAX_SPREAD**2, np.finfo(float).tiny ** 0.5):
        return None
    return np.sqrt(values), vectors


def top_singular(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    """Return (s, V), by the smaller of XᵀX and XXᵀ where that is safe and by the SVD where not."""
    n, d = X.shape
    found = top_eigenpairs(X.T @ X if n >= d else X @ X.T, k)
    if found is None:
        # A tall X = QR has the same s and V as its small triangle R.
        _, s, Vt = np.linalg.svd(np.linalg.qr(X, mode="r") if n > d else X, full_matrices=False)
        return s[:k], Vt[:k].T
    s, vectors = found
    return s, vectors if n >= d else ((vectors / s).T @ X).T


def sketched_singular(
    X: Matrix | Sparse, k: int, n_iter: int, rng: np.random.Generator
) -> tuple[Vector, Matrix]:
    """Return an approximate (s, V) by randomised block Krylov iteration (Musco and Musco, 2015).

    Subspace iteration keeps only its last block of vectors. Searching the span of all the
    blocks reaches the same accuracy in about half as many passes over X.
    """
    n, d = X.shape
    width = k + OVERSAMPLING
    if isinstance(X, np.ndarray) and 2 * width * n_iter >= min(n, d):
        return top_singular(X, k)  # a sketch this large costs more than the exact answer
    # The basis lives on the shorter side of X, where orthonormalising is cheap.
    if n >= d:
        basis, coordinates = _krylov_basis(X, width, n_iter, rng)
        s, V = top_singular(coordinates.T, k)
        return s, basis @ V
    _, coordinates = _krylov_basis(X.T, width, n_iter, rng)
    return top_singular(coordinates, k)


def _krylov_basis(
    A: Matrix | Sparse, width: int, n_iter: int, rng: np.random.Generator
) -> tuple[Matrix, Matrix]:
    """Return (Q, (AQ)ᵀ), where Q is an orthonormal basis of AᵀG, (AᵀA)AᵀG, ... for a random G."""
    n, d = A.shape
    Q = np.empty((d, 0))
    coordinates = [rng.standard_normal((width, n))]
    for _ in range(n_iter):
        block = (coordinates[-1] @ A).T
        block = np.linalg.qr(np.hstack([Q, block])).Q[:, Q.shape[1] :]
        Q = np.hstack([Q, block])
        coordinates.append(block.T @ A.T)
    return Q, np.vstack(coordinates[1:])

"""The top singular values and right singular vectors of a matrix, exactly or from a sketch."""

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.krylov import TIE, lanczos, sketch, suits_lanczos
from solutions.fitters.validation import Sparse

# A Gram matrix squares the singular values. Its error in component j is about s₁ / 2sⱼ times
# that of the SVD, so it is trusted only while the values wanted are within this factor.
MAX_SPREAD = 100
OVERSAMPLING = 10


def top_singular(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    """Return (s, V), by the smaller of XᵀX and XXᵀ where that is safe and by the SVD where not."""
    n, d = X.shape
    tall = X if n >= d else X.T
    pairs = lanczos(tall, k) if suits_lanczos(min(n, d), k) else None
    found = trusted_roots(*(pairs or top_eigenpairs(tall.T @ tall, k)))
    if found is None:
        # A tall X = QR has the same s and V as its small triangle R.
        _, s, Vt = np.linalg.svd(np.linalg.qr(X, mode="r") if n > d else X, full_matrices=False)
        return s[:k], Vt[:k].T
    s, vectors = found
    return s, vectors if n >= d else ((vectors / s).T @ X).T


def suits_sketch(X: Matrix | Sparse, k: int, n_iter: int) -> bool:
    """Return whether a sketch costs less than the exact answer."""
    return not isinstance(X, np.ndarray) or 2 * (k + OVERSAMPLING) * n_iter < min(X.shape)


def sketched_singular(
    X: Matrix | Sparse, k: int, n_iter: int, rng: np.random.Generator
) -> tuple[Vector, Matrix]:
    """Return an approximate (s, V) by randomised block Krylov iteration (Musco and Musco, 2015).

    Subspace iteration keeps only its last block of vectors. Searching the span of all the
    blocks reaches the same accuracy in about half as many passes over X.
    """
    n, d = X.shape
    width = k + OVERSAMPLING
    if not suits_sketch(X, k, n_iter):
        return top_singular(X, k)
    # The basis lives on the shorter side of X, where orthonormalising is cheap.
    if n >= d:
        basis, coordinates = sketch(X, width, n_iter, rng)
        s, V = top_singular(coordinates.T, k)
        return s, basis.T @ V
    _, coordinates = sketch(X.T, width, n_iter, rng)
    return top_singular(coordinates, k)


def top_eigenpairs(gram: Matrix, k: int) -> tuple[Vector, Matrix]:
    """Return the top k eigenvalues in rising order, and their vectors."""
    is_few_of_many = len(gram) >= 10 * k + 100
    if is_few_of_many and (pairs := _arpack_eigenpairs(gram, k)):
        return pairs
    values, vectors = np.linalg.eigh(gram)
    return values[-k:], vectors[:, -k:]


def trusted_roots(
    values: Vector, vectors: Matrix, cancelled: float = 0
) -> tuple[Vector, Matrix] | None:
    """Return (s, V) from the rising eigenpairs of a Gram matrix, or None if they are inaccurate.

    cancelled is the size of what was subtracted from that matrix, whose rounding errors remain.
    """
    if values[0] <= max((values[-1] + cancelled) / MAX_SPREAD**2, np.finfo(float).tiny ** 0.5):
        return None
    return np.sqrt(values[::-1]), vectors[:, ::-1]


def _arpack_eigenpairs(gram: Matrix, k: int) -> tuple[Vector, Matrix] | None:
    """Return the top k pairs by SciPy's Lanczos method, or None if it fails or misses one."""
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    unit = max(gram.trace(), np.finfo(float).tiny)  # ARPACK is careless with tiny eigenvalues
    starts = np.random.default_rng(0).standard_normal((2, len(gram)))
    whole = LinearOperator(gram.shape, lambda v: gram @ v / unit, dtype=float)
    try:
        values, V = eigsh(whole, k, which="LA", v0=starts[0], ncv=2 * k + 20, maxiter=30)
        # One start finds one copy of a repeated eigenvalue, so search the rest from another.
        rest = LinearOperator(
            gram.shape, lambda v: gram @ v / unit - V @ (values * (v @ V)), dtype=float
        )
        (following,) = eigsh(
            rest, 1, which="LA", v0=starts[1], tol=TIE, maxiter=30, return_eigenvectors=False
        )
    except ArpackError:
        return None
    return (values * unit, V) if following < (1 - TIE) * values[0] else None

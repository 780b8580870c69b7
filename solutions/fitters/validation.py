"""Checks that turn bad input into a ValueError that names the cause."""

from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from solutions.arrays import Matrix

Data: TypeAlias = Any  # anything that NumPy reads as a matrix, or a SciPy sparse matrix
Sparse: TypeAlias = Any  # a scipy.sparse.csr_array; naming the class would import SciPy
Seed: TypeAlias = np.random.Generator | int | None


def real_matrix(X: Data) -> Matrix:
    """Return X as a dense, finite float64 matrix, copying it only if need be."""
    if _is_sparse(X):
        raise ValueError("X is sparse, but this fitter needs a dense array: pass X.toarray().")
    if np.ma.is_masked(X):
        raise ValueError("X has masked entries: fill them in or drop them first.")
    try:
        X = np.asarray(X)
        X = X if np.iscomplexobj(X) else X.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must be a rectangular table of numbers: {error}") from error
    _check_table(X)
    _check_finite(X.ravel(order="K"))
    return X


def non_negative_matrix(X: Data) -> Matrix | Sparse:
    """Return X as a non-negative float64 matrix that is not all zero; sparse input stays sparse."""
    if _is_sparse(X):
        _check_table(X)
        X = _canonical_sparse(X)
        _check_finite(X.data)
    else:
        X = real_matrix(X)
    if X.min() < 0:
        raise ValueError(f"X must be non-negative, but its smallest entry is {X.min():g}.")
    if X.max() == 0:
        raise ValueError("X is all zeros, so there is nothing to factorise.")
    return X


def sparse_counts(X: Data) -> Sparse:
    """Return the non-negative matrix X in sparse form, with only positive entries stored."""
    X = non_negative_matrix(X)
    return X if _is_sparse(X) else _canonical_sparse(X)


def check_integer(name: str, value: object, lowest: int, highest: float = np.inf) -> None:
    """Refuse a value that is not a whole number from lowest to highest."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not (whole and lowest <= value <= highest):  # type: ignore[operator]
        span = f"of at least {lowest}" if highest == np.inf else f"from {lowest} to {highest}"
        raise ValueError(f"{name} must be an integer {span}, not {value!r}.")


def check_positive(name: str, value: float, *, or_zero: bool = False) -> None:
    """Refuse a value that is not a finite, positive number."""
    if not (isinstance(value, Real) and 0 <= value < np.inf and (or_zero or value != 0)):
        kind = "non-negative" if or_zero else "positive"
        raise ValueError(f"{name} must be a finite, {kind} number, not {value!r}.")


def _is_sparse(X: Data) -> bool:
    from scipy.sparse import issparse

    return issparse(X)


def _canonical_sparse(X: Data) -> Sparse:
    from scipy.sparse import csr_array

    X = csr_array(X.astype(float))
    X.sum_duplicates()
    X.eliminate_zeros()
    return X


def _check_table(X: Data) -> None:
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"X must have shape (n, d) with n, d >= 1, but its shape is {X.shape}.")
    if np.iscomplexobj(X):
        raise ValueError("X must be real, but it holds complex numbers.")


def _check_finite(values: np.ndarray) -> None:
    # One fast pass finds all three faults; only then is it worth telling them apart.
    with np.errstate(over="ignore", invalid="ignore"):
        if np.isfinite(values @ values):
            return
    if np.isnan(values).any():
        raise ValueError("X holds NaN: drop or impute the missing entries first.")
    if np.isinf(values).any():
        raise ValueError("X holds an infinity: drop or replace it first.")
    raise ValueError("X is so large that its squares overflow: rescale it first.")

"""What the factorisations share: a start from the SVD, and a loop that adds momentum to a step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.singular import sketched_singular
from solutions.fitters.validation import Sparse, check_integer, check_positive

Factors = tuple[Matrix, Matrix]
Descent = tuple[Factors, Vector]  # the best factors, and the losses on the way
# A step takes X and two factors. It returns their loss, and factors that are at least as good.
Step = Callable[[Matrix | Sparse, Matrix, Matrix], tuple[float, Factors]]
# A leap takes (new, old, momentum) and carries on past new, within the factor's constraints.
Leap = Callable[[Matrix, Matrix, float], Matrix]

PATIENCE = 5  # steps over which progress is averaged, since momentum makes it uneven
FEW_ENTRIES = 10_000  # with fewer, single precision saves no time
SINGLE_RANGE = 1e6  # products of a few numbers up to this, or down to its inverse, fit a float32


class Factorization(NamedTuple):
    """X ≈ ZWᵀ. losses never rises, and ends with the loss of these factors."""

    Z: Matrix
    W: Matrix
    losses: Vector


def svd_start(X: Matrix | Sparse, k: int, rng: np.random.Generator) -> Factors:
    """Return non-negative (Z, W) from the top singular pairs (Boutsidis and Gallopoulos, 2008).

    The pairs (u, v) and (-u, -v) are equally valid: keep the larger of their positive parts.
    """
    check_integer("k", k, 1, min(X.shape))
    _, V = sketched_singular(X, k, 3, rng)
    U = X @ V
    plus = _positive_length(U) * _positive_length(V)
    minus = _positive_length(-U) * _positive_length(-V)
    signs = np.where(plus >= minus, 1, -1)
    return np.maximum(U * signs, 0), np.maximum(V * signs, 0)


def rough_copy(X: Matrix | Sparse) -> Matrix | Sparse:
    """Return X in single precision, where steps take half the time, if that is safe and pays."""
    largest = X.max()
    # Sparse counts go into logarithms, so not even the smallest may round to 0.
    smallest = largest if isinstance(X, np.ndarray) else X.data.min()
    is_safe = smallest >= 1 / SINGLE_RANGE and largest <= SINGLE_RANGE
    return X.astype(np.float32) if is_safe and X.size > FEW_ENTRIES else X


def descend(
    step: Step, leap: Leap, X: Matrix | Sparse, start: Factors, max_iter: int, tol: float
) -> Descent:
    """Repeat step with Nesterov's momentum, in the precision of X.

    A leap that fails to lower the loss is dropped, and the momentum starts again from 0.
    Stop once a step gains, on average, less than the fraction tol of the loss.
    """
    check_integer("max_iter", max_iter, 1)
    check_positive("tol", tol, or_zero=True)
    start = start[0].astype(X.dtype), start[1].astype(X.dtype)
    loss, new = step(X, *start)
    best, old, losses, streak = start, new, [loss], 0
    for _ in range(max_iter):
        momentum = streak / (streak + 3)
        trial = leap(new[0], old[0], momentum), leap(new[1], old[1], momentum)
        loss, following = step(X, *trial)
        if loss < losses[-1]:
            best, old, new, streak = trial, new, following, streak + 1
            losses.append(loss)
        elif streak > 0:
            streak = 0
        else:
            break  # even a plain step gains nothing
        if _has_levelled_off(losses, tol):
            break
    return best, np.array(losses)


def refine(
    step: Step, leap: Leap, X: Matrix | Sparse, rough: Descent, max_iter: int, tol: float
) -> Descent:
    """Return a rough descent in double precision, and continue it if rounding hid its progress."""
    (A, B), rough_losses = rough
    factors = A.astype(float), B.astype(float)
    losses = np.array([step(X, *factors)[0]])
    if abs(losses[0] - rough_losses[-1]) > tol * abs(losses[0]):
        factors, losses = descend(step, leap, X, factors, max_iter, tol)
    return factors, join_losses(rough_losses, losses)


def join_losses(rough: Vector, final: Vector) -> Vector:
    """Return the losses of two stages. A rough one that rounding put below final[0] is raised."""
    return np.concatenate([np.maximum(rough[:-1], final[0]), final])


def _has_levelled_off(losses: list[float], tol: float) -> bool:
    if len(losses) <= PATIENCE:
        return False
    return (losses[-1 - PATIENCE] - losses[-1]) / PATIENCE < tol * abs(losses[-1])


def _positive_length(A: Matrix) -> Vector:
    return np.linalg.norm(np.maximum(A, 0), axis=0)

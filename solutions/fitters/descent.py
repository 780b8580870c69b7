"""What the factorisations share: a start from the SVD, and a loop that adds momentum to a step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solutions.arrays import Matrix, Vector
from solutions.fitters.singular import sketched_singular
from solutions.fitters.validation import Sparse, check_integer, check_positive

Factors = tuple[Matrix, Matrix]
# A step returns the loss of the factors it was given, and factors that are at least as good.
Step = Callable[[Matrix, Matrix], tuple[float, Factors]]
# A leap takes (new, old, momentum) and carries on past new, within the factor's constraints.
Leap = Callable[[Matrix, Matrix, float], Matrix]

PATIENCE = 5  # steps over which progress is averaged, since momentum makes it uneven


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


def descend(
    step: Step, leap: Leap, start: Factors, max_iter: int, tol: float
) -> tuple[Factors, Vector]:
    """Repeat step with Nesterov's momentum; return the best factors and the losses on the way.

    A leap that fails to lower the loss is dropped, and the momentum starts again from 0.
    Stop once a step gains, on average, less than the fraction tol of the loss.
    """
    check_integer("max_iter", max_iter, 1)
    check_positive("tol", tol, or_zero=True)
    loss, new = step(*start)
    best, old, losses, streak = start, new, [loss], 0
    for _ in range(max_iter):
        momentum = streak / (streak + 3)
        trial = leap(new[0], old[0], momentum), leap(new[1], old[1], momentum)
        loss, following = step(*trial)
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


def _has_levelled_off(losses: list[float], tol: float) -> bool:
    if len(losses) <= PATIENCE:
        return False
    return (losses[-1 - PATIENCE] - losses[-1]) / PATIENCE < tol * abs(losses[-1])


def _positive_length(A: Matrix) -> Vector:
    return np.linalg.norm(np.maximum(A, 0), axis=0)

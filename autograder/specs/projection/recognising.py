"""The spec of `is_projection`.

Answers of one bit agree by chance, so a hint says only what is true of all the cases it covers.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import orthonormal, size
from autograder.exercises.spec import Exercise, Input, section
from autograder.exercises.verifying import decides, in_secret_order
from labkit.checking.recording import Criterion
from solutions.arrays import Matrix

Maps = Iterator[tuple[str, Matrix]]
CLEAR, CLOSE = "clear cases", "small errors and extreme dimensions"
# With d ≤ 8, some entry changes by at least an eighth of this.
SLIGHT = 4e-3


def basis(rng: Generator) -> Matrix:
    d = size(rng, 4, 8)
    return orthonormal(rng, d, size(rng, 2, d - 2))


def slanted(rng: Generator, W: Matrix, slope: float) -> Matrix:
    """Return a map onto span(W) that fixes its points, but reaches them at a slant."""
    across = rng.normal(size=len(W))
    across -= W @ (W.T @ across)
    return W @ W.T + slope * np.outer(W[:, 0], across / np.linalg.norm(across))


def projections(rng: Generator) -> Maps:
    for _ in range(2):
        W = basis(rng)
        d, k = W.shape
        B = W @ (orthonormal(rng, k, k) * rng.uniform(1, 4, k)) @ orthonormal(rng, k, k)
        labels = rng.permutation(np.arange(d) % k)
        together = labels[:, None] == labels
        yield "WWᵀ for an orthonormal W", W @ W.T
        yield "the map from x to its residual", np.eye(d) - W @ W.T
        yield "BB⁺ for a B that is not orthonormal", B @ np.linalg.pinv(B)
        yield "the map that averages groups of entries", together / together.sum(axis=0)
    yield "the map that sets some entries to 0", np.diag(labels > 0).astype(float)
    yield "wwᵀ for a unit vector", W[:, :1] @ W[:, :1].T
    yield "the map that subtracts the mean of the entries", np.eye(d) - 1 / d
    yield "the average of x and its mirror image", (np.eye(d) + np.eye(d)[::-1]) / 2


def other_maps(rng: Generator) -> Maps:
    W = basis(rng)
    d = len(W)
    P, Q, rest = W @ W.T, orthonormal(rng, d, d), np.zeros(d - 3)
    B = np.column_stack([W[:, 0], (W[:, 0] + W[:, 1]) / 2**0.5])
    turn = np.outer(W[:, 0], W[:, 1])
    yield "a map that reaches a subspace at a slant", slanted(rng, W, rng.uniform(0.5, 2))
    yield "a map that reaches a line at a slant", slanted(rng, orthonormal(rng, 2, 1), 1)
    yield "the map that copies the first entry to all", np.eye(d)[np.zeros(d, int)]
    yield "BBᵀ for unit columns that are not perpendicular", B @ B.T
    yield "a reflection", 2 * P - np.eye(d)
    yield "a stretch and a shrinking that balance", Q * [1.5, 0.5, 1, *rest] @ Q.T
    yield "a map that halves two directions and keeps one", Q * [0.5, 0.5, 1, *rest] @ Q.T
    yield "a projection and then a quarter turn", turn - turn.T
    yield "a projection and then a shear", P + turn
    yield "a projection plus a map that turns", P + turn - turn.T
    yield "a cyclic shift of the entries", np.roll(np.eye(d), 1, axis=0)
    yield "a map that projects each axis onto a line of its own", np.abs(np.eye(d) - 1 / d)


def close_cases(rng: Generator) -> Maps:
    W = basis(rng)
    d, P, w = len(W), W @ W.T, W[:, :1]
    Q = orthonormal(rng, d, d)
    yield "the zero matrix", np.zeros((d, d))
    yield "the zero matrix, with rounding errors", rng.uniform(-1e-14, 1e-14, (d, d))
    yield "the identity, with rounding errors", Q @ Q.T
    yield "the 1×1 identity", np.eye(1)
    yield "a projection, with rounding errors", P + rng.uniform(-1e-13, 1e-13, (d, d))
    yield "a 1×1 matrix that shrinks", rng.uniform(0.3, 0.7, (1, 1))
    yield "a projection with a slight stretch", P + SLIGHT * w @ w.T
    yield "a projection with a slight shrinking", P - SLIGHT * w @ w.T
    yield "a small multiple of a projection", SLIGHT * P
    # In two dimensions, an entry's error can be near the least that the task allows.
    yield "a 2×2 matrix that keeps a little of the second entry", np.diag([1, 3e-4])
    yield "a 2×2 matrix that loses a little of the second entry", np.diag([0, 1 - 3e-4])
    # Some sound tests see only the square of a slope.
    yield "a map that reaches a subspace at a slight slant", slanted(rng, W, SLIGHT**0.5)


def matrix_inputs(rng: Generator) -> Iterator[Input]:
    groups = {CLEAR: [*projections(rng), *other_maps(rng)], CLOSE: list(close_cases(rng))}
    return in_secret_order(rng, groups)


IS_PROJECTION = Exercise(
    solutions.is_projection,
    returns=["answer"],
    section=section("Projecting onto a subspace", 1),
    criteria=(Criterion(CLEAR, 3), Criterion(CLOSE, needs=CLEAR)),
    inputs=matrix_inputs,
    rules=decides,
)


@IS_PROJECTION.mistake(
    "too lenient",
    "You say True for matrices that do not send every x to its nearest point in one subspace.",
)
def projection_always(P: Matrix) -> bool:
    return True


@IS_PROJECTION.mistake(
    "too strict",
    "You say False for orthogonal projections. Do you allow for rounding, which `==` does not? "
    "And does WWᵀ itself pass each of your tests?",
)
def projection_never(P: Matrix) -> bool:
    return False


@IS_PROJECTION.mistake(
    "a slant accepted",
    "You accept a map that sends x into a subspace and leaves it there. "
    "But is the point that it reaches the nearest one?",
)
def projection_if_idempotent(P: Matrix) -> bool:
    return np.allclose(P @ P, P)


@IS_PROJECTION.mistake(
    "any symmetric matrix",
    "You accept a symmetric matrix that is not a projection. "
    "What must happen to a point that is already in the subspace?",
)
def projection_if_symmetric(P: Matrix) -> bool:
    return np.allclose(P, P.T)


@IS_PROJECTION.mistake(
    "a change of sign accepted",
    "You accept a map that reverses a direction. Can -x be the nearest point of a subspace to x?",
)
def projection_up_to_signs(P: Matrix) -> bool:
    return np.allclose(P, P.T) and np.allclose(P @ P @ P, P)


@IS_PROJECTION.mistake(
    "a loose tolerance", "You accept an error that is small, but far more than rounding."
)
def projection_roughly(P: Matrix) -> bool:
    return np.allclose(P.T @ P, P, atol=5e-3) and np.allclose(P, P.T)


@IS_PROJECTION.mistake(
    "dimension 0 or d rejected",
    "You reject the zero matrix or the identity, given up to rounding. "
    "The origin alone is a subspace, and so is the whole space.",
)
def projection_if_proper(P: Matrix) -> bool:
    return solutions.is_projection(P) and 0 < round(np.trace(P)) < len(P)

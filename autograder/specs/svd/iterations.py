"""The power method, for one vector and for a subspace."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import orthonormal, size
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.integers import INTEGERS, cut_to_integers, whole
from autograder.specs.pca.fitting import centred, directions
from autograder.specs.projection.random_span import FULL_QR
from autograder.specs.svd.triplets import off_centre
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import TOLERANCE, Rule
from labkit.checking.rules.rounding import CollapsedSpan
from labkit.checking.rules.subspaces import Orthonormal, SameSpan
from labkit.checking.rules.values import Close, CloseUpToSigns
from solutions.arrays import Matrix, Vector

MANY = "many steps"
ONE_SHORT, ONE_OVER = "You take one step too few.", "You take one step too many."
OVERFLOW = "It looks like overflow. How large have the entries grown by the time you {}?"


def falling(rng: Generator, count: int) -> Vector:
    """Return values that fall from 1 so gently that every early step changes the result."""
    return np.cumprod([1, *rng.uniform(0.8, 0.9, count - 1)])


def power_start(rng: Generator, values: Vector) -> tuple[Matrix, Vector]:
    """Return S with these eigenvalues, and a long w with a fair part along each eigenvector."""
    Q = orthonormal(rng, len(values), len(values))
    S = (Q * values) @ Q.T
    return (S + S.T) / 2, Q @ rng.uniform(1, 3, len(values))


def power_inputs(rng: Generator) -> Iterator[Input]:
    for label, n_iter in {"one step": 1, "two steps": 2, "a few steps": size(rng, 5, 12)}.items():
        values = rng.uniform(4, 9) * falling(rng, size(rng, 4, 7))
        yield Input(label, *power_start(rng, values), n_iter)
    for n_iter in (3, 4):
        values = rng.uniform(4, 9) * falling(rng, 4) * [-1, 1, -1, -1]
        yield Input("negative eigenvalues", *power_start(rng, values), n_iter)
    # The top two are so close that the steps have not settled, and stopping early shows.
    values = rng.uniform(1e3, 1e4) * np.array([1, 0.998, 0.6, 0.3, 0.1])
    start = power_start(rng, values)
    yield Input("many steps, large entries", *start, size(rng, 550, 650), criterion=MANY)


def tolerance(given: Input) -> float:
    # Across a narrow gap between eigenvalues, the rounding errors of the steps add up.
    return 5 * TOLERANCE if given.criterion == MANY else TOLERANCE


def power_rules(given: Input, value: float, w: Vector) -> dict[str, list[Rule]]:
    scale = np.abs(given.arguments[0]).max()
    same_w = CloseUpToSigns("w", w, tolerance=tolerance(given))
    return {
        given.criterion or "vector": [same_w],
        "value": [Close("value", np.asarray(value), scale)],
    }


def same_vector(_: Input, value: float, w: Vector) -> list[Rule]:
    return [CloseUpToSigns("w", w)]


POWER_ITERATION = Exercise(
    solutions.power_iteration,
    returns=("value", "w"),
    section=section("The power method", 4),
    criteria=(
        Criterion("vector", 2),
        Criterion("value", needs="vector"),
        Criterion(MANY, needs="vector"),
    ),
    inputs=power_inputs,
    rules=power_rules,
    likeness=lambda _, value, w: [Close("value", value), CloseUpToSigns("w", w)],
)


def power_steps(S: Matrix, w: Vector, n_iter: int) -> tuple[float, Vector]:
    return solutions.power_iteration(S, w / np.linalg.norm(w), n_iter)


@POWER_ITERATION.mistake("a step too few", ONE_SHORT, likeness=same_vector)
def power_short(S: Matrix, w: Vector, n_iter: int) -> tuple[float, Vector]:
    return power_steps(S, w, n_iter - 1)


@POWER_ITERATION.mistake("a step too many", ONE_OVER, likeness=same_vector)
def power_long(S: Matrix, w: Vector, n_iter: int) -> tuple[float, Vector]:
    return power_steps(S, w, n_iter + 1)


@POWER_ITERATION.mistake("a stale value", "Your value belongs to the w before the last step.")
def power_stale(S: Matrix, w: Vector, n_iter: int) -> tuple[float, Vector]:
    value, w = power_steps(S, w, n_iter - 1)
    return value, power_steps(S, w, 1)[1]


@POWER_ITERATION.mistake(
    "a length for the value",
    "Your value is the length of Sw. That is not wᵀSw until w has settled, nor ever negative.",
)
def power_length(S: Matrix, w: Vector, n_iter: int) -> tuple[float, Vector]:
    _, w = solutions.power_iteration(S, w, n_iter - 1)
    return float(np.linalg.norm(S @ w)), power_steps(S, w, 1)[1]


@POWER_ITERATION.mistake(
    "normalised before multiplying",
    "Your last act is to multiply, so w does not end with length 1.",
    likeness=same_vector,
)
def power_wrong_order(S: Matrix, w: Vector, n_iter: int) -> tuple[float, Vector]:
    w = S @ power_short(S, w, n_iter)[1]
    return w @ S @ w, w


@POWER_ITERATION.mistake("normalised only at the end", OVERFLOW.format("normalise"))
def power_overflowing(S: Matrix, w: Vector, n_iter: int) -> tuple[float, Vector]:
    return power_steps(S, np.linalg.matrix_power(S, n_iter) @ w, 0)


def subspace_start(rng: Generator, n: int, d: int, k: int, s: Vector) -> tuple[Matrix, Matrix]:
    """Return X, and a skewed W that is far from perpendicular to its top k directions."""
    X = off_centre(rng, n, d, s)
    skew = 2 * np.eye(k) + rng.uniform(0.2, 0.5, (k, k))
    return X, (directions(X)[:, :k] + 0.7 * orthonormal(rng, d, k)) @ skew


def subspace_inputs(rng: Generator) -> Iterator[Input]:
    shapes = {
        "tall data, one step": (size(rng, 12, 18), size(rng, 6, 7), 3, 1),
        "wide data, two steps": (size(rng, 5, 6), size(rng, 9, 12), 2, 2),
        "square data, a few steps": (d := size(rng, 6, 7), d, 3, size(rng, 4, 6)),
        "k = 1": (size(rng, 7, 9), 5, 1, 3),
    }
    for label, (n, d, k, n_iter) in shapes.items():
        s = rng.uniform(4, 7) * falling(rng, min(n, d))
        yield Input(label, *subspace_start(rng, n, d, k, s), n_iter)
    # Wide gaps inside the top three make columns collapse; a narrow one below makes each step show.
    s = rng.uniform(100, 200) * np.array([1, 0.7, 0.5, 0.498, 0.2, 0.1])
    start = subspace_start(rng, size(rng, 9, 12), 6, 3, s)
    label = "many steps, over which the columns must be kept apart"
    yield Input(label, *start, size(rng, 110, 130), criterion=MANY)


def subspace_rules(given: Input, W: Matrix) -> dict[str, list[Rule]]:
    span = SameSpan("result", W)
    return {given.criterion or "span": [span], "orthonormal": [Orthonormal("result")]}


SUBSPACE_ITERATION = Exercise(
    solutions.subspace_iteration,
    returns=["result"],
    section=section("Subspace iteration", 4),
    criteria=(
        Criterion("span", 2),
        Criterion("orthonormal", needs="span"),
        Criterion(MANY, needs="span"),
    ),
    inputs=subspace_inputs,
    rules=subspace_rules,
    likeness=lambda _, W: [SameSpan("result", W)],
)


@SUBSPACE_ITERATION.mistake("a step too few", ONE_SHORT)
def subspace_short(X: Matrix, W: Matrix, n_iter: int) -> Matrix:
    return solutions.subspace_iteration(X, np.linalg.qr(W).Q, n_iter - 1)


@SUBSPACE_ITERATION.mistake("a step too many", ONE_OVER)
def subspace_long(X: Matrix, W: Matrix, n_iter: int) -> Matrix:
    return solutions.subspace_iteration(X, W, n_iter + 1)


@SUBSPACE_ITERATION.mistake("centring", "You centred X. Use it as it is given.")
def subspace_centred(X: Matrix, W: Matrix, n_iter: int) -> Matrix:
    return solutions.subspace_iteration(centred(X), W, n_iter)


@SUBSPACE_ITERATION.mistake(
    "the limit for the steps",
    "This is the span that the steps would reach in the end. Take just n_iter of them, from W.",
)
def subspace_limit(X: Matrix, W: Matrix, n_iter: int) -> Matrix:
    return directions(X)[:, : W.shape[1]]


def same_columns(_: Input, W: Matrix) -> list[Rule]:
    return [CloseUpToSigns("result", W)]


@SUBSPACE_ITERATION.mistake(
    "columns only rescaled",
    "Each column runs the power method alone, so all head for the same vector. Keep them apart.",
    likeness=same_columns,
)
def subspace_rescaled(X: Matrix, W: Matrix, n_iter: int) -> Matrix:
    return np.column_stack([solutions.power_iteration(X.T @ X, w, n_iter)[1] for w in W.T])


@SUBSPACE_ITERATION.mistake(
    "orthonormal only at the end",
    OVERFLOW.format("make the columns orthonormal"),
    likeness=same_columns,
)
def subspace_overflowing(X: Matrix, W: Matrix, n_iter: int) -> Matrix:
    return np.linalg.qr(np.linalg.matrix_power(X.T @ X, n_iter) @ W).Q


@SUBSPACE_ITERATION.mistake(
    "columns collapse",
    "Only the top direction survives many steps. Rescaling prevents overflow, but the columns "
    "also turn towards each other, and by the end it is too late to part them.",
    likeness=lambda given, _: [CollapsedSpan("result", *directions(given.arguments[0]).T[:2])],
)
def subspace_collapsing(X: Matrix, W: Matrix, n_iter: int) -> Matrix:
    return np.linalg.qr(subspace_rescaled(X, W, n_iter)).Q


@SUBSPACE_ITERATION.mistake(
    "no progress after one step",
    "This is the span after a single step. Does each step start from the last one's result, "
    "and is your `return` outside the loop?",
)
def subspace_once(X: Matrix, W: Matrix, n_iter: int) -> Matrix:
    return solutions.subspace_iteration(X, W, 1)


@SUBSPACE_ITERATION.mistake(
    "a full-size basis", FULL_QR, likeness=lambda *_: [Orthonormal("result")]
)
def subspace_complete(X: Matrix, W: Matrix, n_iter: int) -> Matrix:
    return np.linalg.qr(X.T @ X @ W, mode="complete").Q


@POWER_ITERATION.new_edition
def integer_power_inputs(rng: Generator) -> Iterator[Input]:
    S, w = power_start(rng, rng.uniform(4, 9) * falling(rng, size(rng, 4, 6)))
    yield Input(INTEGERS, whole(S), whole(w), 3)


@cut_to_integers(POWER_ITERATION, "w", CloseUpToSigns)
def power_cut(S: Matrix, w: Vector, n_iter: int) -> tuple[float, Vector]:
    value, result = solutions.power_iteration(S, w, n_iter)
    return value, result.astype(w.dtype)


@SUBSPACE_ITERATION.new_edition
def integer_subspace_inputs(rng: Generator) -> Iterator[Input]:
    X, W = subspace_start(rng, size(rng, 7, 9), 5, 2, rng.uniform(4, 7) * falling(rng, 5))
    yield Input(INTEGERS, whole(X), whole(W), 2)


@cut_to_integers(SUBSPACE_ITERATION, "result", SameSpan)
def subspace_cut(X: Matrix, W: Matrix, n_iter: int) -> Matrix:
    return solutions.subspace_iteration(X, W, n_iter).astype(W.dtype)

"""Estimating an example from weighted sums of its entries."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import offset, orthonormal, size
from autograder.exercises.spec import Exercise, Input, section
from labkit.checking.properties.imputation import HasWeightedSums, WithinReachOfFlat
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.values import Close
from solutions.arrays import Matrix, Vector

SEPARATE, OVERLAPPING = "sums of separate groups", "sums that overlap"
DEPENDENT, SEVERAL = "dependent sums", "several nearest vectors"
ALLOWED = 1e-3


def groups(rng: Generator, *sizes: int) -> Matrix:
    """Return the weights that add up separate groups of entries, and leave two entries out."""
    membership = np.repeat(np.eye(len(sizes)), sizes, axis=1)
    return rng.permutation(np.hstack([membership, np.zeros((len(sizes), 2))]), axis=1)


def inputs(rng: Generator) -> Iterator[Input]:
    def model(A: Matrix, k: int) -> Matrix:
        """Return components that the sums show as clearly as their number allows."""
        rows = np.linalg.svd(A).Vh[: np.linalg.matrix_rank(A)]
        while True:
            W = orthonormal(rng, A.shape[1], k)
            if np.linalg.svd(rows @ W, compute_uv=False)[-1] > 0.15:
                return W

    def case(label: str, A: Matrix, W: Matrix, criterion: str) -> Input:
        mean = offset(rng, len(W))
        x = mean + W @ rng.normal(0, 4, len(W.T)) + rng.normal(0, 2, len(W))
        return Input(label, A, A @ x, mean, W, criterion=criterion)

    d = size(rng, 9, 12)
    margins = np.vstack([np.repeat(np.eye(3), 4, axis=1), np.tile(np.eye(4), 3)])
    weights = orthonormal(rng, 6, 6) * np.geomspace(4, 0.5, 6) @ orthonormal(rng, d, 6).T
    for label, A, k, criterion in [
        ("groups of different sizes", groups(rng, 1, 1, 2, 4, size(rng, 6, 8)), 2, SEPARATE),
        ("groups of different sizes, k = 1", groups(rng, 1, 2, 3, size(rng, 5, 7)), 1, SEPARATE),
        ("many groups", groups(rng, 1, 1, 1, 2, 3, 5, size(rng, 6, 8)), 3, SEPARATE),
        ("single entries", groups(rng, 1, 1, 1, 1, 1), 2, SEPARATE),
        ("running totals", np.tri(d)[::2], 2, OVERLAPPING),
        ("moving averages", (np.tri(d - 3, d, 2) - np.tri(d - 3, d, -1)) / 3, 3, OVERLAPPING),
        ("weights of both signs", weights, 3, OVERLAPPING),
        ("the row and column totals of a table", margins, 2, DEPENDENT),
        ("each sum twice, m > d", np.tile(groups(rng, 1, 1, 1, 2, 2), (2, 1)), 2, DEPENDENT),
        ("a row of zeros", np.tri(d, k=-1)[::2], 2, DEPENDENT),
        ("fewer sums than components", groups(rng, 2, size(rng, 3, 5)), 4, SEVERAL),
    ]:
        yield case(label, A, model(A, k), criterion)
    A = groups(rng, 1, 2, 2, size(rng, 4, 6))
    W = np.zeros((A.shape[1], 2))
    W[A.any(axis=0), :1], W[~A.any(axis=0), 1] = model(A[:, A.any(axis=0)], 1), [0.6, 0.8]
    yield case("a component that no sum shows", A, W, SEVERAL)


def rules(given: Input, y: Vector) -> list[Rule]:
    A, b, mean, W = given.arguments
    least = float(np.linalg.norm(y - mean - W @ (W.T @ (y - mean))))
    return [
        HasWeightedSums("result", A, b, ALLOWED),
        WithinReachOfFlat("result", mean, W, least + ALLOWED),
    ]


IMPUTE_FROM_SUMS = Exercise(
    solutions.impute_from_sums,
    returns=["result"],
    section=section("Least squares on the known entries", 6),
    criteria=(
        Criterion(SEPARATE, 3),
        Criterion(OVERLAPPING, 2, needs=SEPARATE),
        Criterion(DEPENDENT, needs=SEPARATE),
        Criterion(SEVERAL, needs=SEPARATE),
    ),
    inputs=inputs,
    rules=rules,
    likeness=lambda _, y: [Close("result", y)],
)


def fitted_to_sums(A: Matrix, b: Vector, mean: Vector, W: Matrix) -> Vector:
    return mean + W @ np.linalg.lstsq(A @ W, b - A @ mean)[0]


def corrected(A: Matrix, b: Vector, point: Vector) -> Vector:
    return point + np.linalg.lstsq(A, b - A @ point)[0]


def projected(y: Vector, mean: Vector, W: Matrix) -> Vector:
    return mean + W @ (W.T @ (y - mean))


on_the_flat = IMPUTE_FROM_SUMS.mistake(
    "a point of the flat",
    "Your result lies on the flat, and misses the sums. The sums were measured, so they must hold "
    "exactly, as known entries do.",
)


@on_the_flat
def least_squares_point(A: Matrix, b: Vector, mean: Vector, W: Matrix) -> Vector:
    return fitted_to_sums(A, b, mean, W)


@on_the_flat
def nearest_point(A: Matrix, b: Vector, mean: Vector, W: Matrix) -> Vector:
    return projected(solutions.impute_from_sums(A, b, mean, W), mean, W)


@IMPUTE_FROM_SUMS.mistake(
    "the error measured in the sums",
    "Your z makes the errors in the sums least, which is not the same as the distance. Multiply "
    "one equation by 10: the task stays the same, but does your result?",
)
def unweighted(A: Matrix, b: Vector, mean: Vector, W: Matrix) -> Vector:
    return corrected(A, b, fitted_to_sums(A, b, mean, W))


@IMPUTE_FROM_SUMS.mistake(
    "rows taken as perpendicular",
    "You scale each row of A to length 1. That is enough only when the rows are perpendicular, and "
    "sums that overlap have rows that are not.",
)
def normalised_rows(A: Matrix, b: Vector, mean: Vector, W: Matrix) -> Vector:
    lengths = np.maximum(np.linalg.norm(A, axis=1), 1e-12)
    return unweighted(A / lengths[:, None], b / lengths, mean, W)


@IMPUTE_FROM_SUMS.mistake(
    "nearest to the mean",
    "Your result is the vector with these sums that is nearest to the mean. Every other point of "
    "the flat counts too.",
)
def ignores_components(A: Matrix, b: Vector, mean: Vector, W: Matrix) -> Vector:
    return corrected(A, b, mean)


@IMPUTE_FROM_SUMS.mistake(
    "one projection",
    "You take one vector with these sums, and find the point of the flat nearest to it. That "
    "treats its invented part as data. Choose the two points together.",
)
def one_round(A: Matrix, b: Vector, mean: Vector, W: Matrix) -> Vector:
    return corrected(A, b, projected(corrected(A, b, mean), mean, W))


@IMPUTE_FROM_SUMS.mistake(
    "no centring", "Your result is nearest to span(W). The flat passes through the mean."
)
def uncentred(A: Matrix, b: Vector, mean: Vector, W: Matrix) -> Vector:
    return solutions.impute_from_sums(A, b, 0 * mean, W)


def has_the_sums(given: Input, _: Vector) -> list[Rule]:
    """Rounding chooses the extra rows of a QR factorisation, so the values are not compared."""
    A, b = given.arguments[:2]
    return [HasWeightedSums("result", A, b, ALLOWED)]


@IMPUTE_FROM_SUMS.mistake(
    "more equations than the rank",
    "With dependent rows in A, your result has the right sums, but is not the nearest. If you "
    "replace the equations, keep only as many as the rank of A. `np.linalg.qr` returns more "
    "directions than that, and each extra one is a condition that the task does not set.",
    likeness=has_the_sums,
)
def qr_of_dependent_rows(A: Matrix, b: Vector, mean: Vector, W: Matrix) -> Vector:
    rows = np.linalg.qr(A.T).Q.T
    return unweighted(rows, rows @ np.linalg.lstsq(A, b)[0], mean, W)


@IMPUTE_FROM_SUMS.mistake(
    "a singular system",
    "You invert a matrix that is singular when the sums are dependent, or when they do not "
    "determine z. Use a solver that also accepts systems with many solutions.",
    section("When is the answer unique?", 6),
)
def inverts(A: Matrix, b: Vector, mean: Vector, W: Matrix) -> Vector:
    weighted = np.linalg.inv(A @ A.T) @ A @ W
    z = np.linalg.solve((A @ W).T @ weighted, weighted.T @ (b - A @ mean))
    return corrected(A, b, mean + W @ z)

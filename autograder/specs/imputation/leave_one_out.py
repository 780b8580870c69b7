"""Estimating each entry of an example from all the others."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import offset, orthonormal, size
from autograder.exercises.spec import Exercise, Input, section
from labkit.checking.memory import memory_limit
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.masked import CloseWhere
from labkit.checking.rules.values import Close
from solutions.arrays import Matrix, Vector

USUAL, SKEWED, NOT_UNIQUE = "orthonormal W", "any independent columns", "shortest z if not unique"
QUICK = "within the memory limit"
TOLERANCE = 1e-4


def inputs(rng: Generator) -> Iterator[Input]:
    def case(label: str, W: Matrix, criterion: str = USUAL) -> Input:
        mean = offset(rng, len(W))
        x = mean + W @ rng.normal(0, 4, len(W.T)) + rng.normal(size=len(W))
        return Input(label, x, mean, W, criterion=criterion)

    def skewed(d: int, k: int) -> Matrix:
        return orthonormal(rng, d, k) * np.geomspace(2, 0.7, k) @ orthonormal(rng, k, k)

    yield case("a few entries", orthonormal(rng, size(rng, 9, 12), 3))
    yield case("k = 1", orthonormal(rng, size(rng, 5, 7), 1))
    yield case("many entries", orthonormal(rng, size(rng, 150, 200), 4))
    W = np.vstack([orthonormal(rng, size(rng, 8, 10), 2), np.zeros(2)])
    yield case("an entry that no component uses", rng.permutation(W))
    W = np.vstack([orthonormal(rng, size(rng, 8, 10), 2), 12 * orthonormal(rng, 2, 1).T])
    yield case("a component that is mostly one entry", rng.permutation(np.linalg.qr(W).Q))
    yield case("columns that are not perpendicular", skewed(size(rng, 9, 12), 3), SKEWED)
    W = orthonormal(rng, size(rng, 9, 12), 2) * [5, 0.5]
    yield case("columns of different lengths", W, SKEWED)
    for _ in range(2):
        W = np.column_stack([skewed(d := size(rng, 8, 11), 2), np.eye(d)[rng.integers(d)]])
        yield case("a component that is 0 in all entries but one", W, NOT_UNIQUE)
    yield case("k = d", skewed(d := size(rng, 3, 4), d), NOT_UNIQUE)
    long = case("", orthonormal(rng, size(rng, 2800, 3000), 2)).arguments
    yield Input("thousands of entries", *long, memory_limit(20, in_all=True), criterion=QUICK)


def rules(_: Input, result: Vector) -> list[Rule]:
    return [Close("result", result, tolerance=TOLERANCE)]


LEAVE_ONE_OUT = Exercise(
    solutions.leave_one_out,
    returns=["result"],
    section=section("Least squares on the known entries", 6),
    criteria=(
        Criterion(USUAL, 2),
        Criterion(QUICK, 3, needs=USUAL),
        Criterion(SKEWED, needs=USUAL),
        Criterion(NOT_UNIQUE, needs=USUAL),
    ),
    inputs=inputs,
    rules=rules,
)


def full_fit(x: Vector, mean: Vector, W: Matrix) -> Vector:
    return mean + W @ np.linalg.lstsq(W, x - mean)[0]


def leverages(W: Matrix) -> Vector:
    return np.sum(np.linalg.qr(W).Q ** 2, axis=1)


@LEAVE_ONE_OUT.mistake(
    "cost grows with d squared",
    "Your function makes an array with about d rows for each entry, or one d × d array. What is "
    "the same in all d fits, and can be computed once?",
)
def separate_fits(x: Vector, mean: Vector, W: Matrix) -> Vector:
    others = (np.arange(len(x)) != j for j in range(len(x)))
    fits = [np.linalg.lstsq(W[known], (x - mean)[known])[0] for known in others]
    return mean + np.sum(W * fits, axis=1)


@LEAVE_ONE_OUT.mistake(
    "nothing left out",
    "This is the fit to all d entries. Estimate j must not change when x[j] does.",
)
def reconstruction(x: Vector, mean: Vector, W: Matrix) -> Vector:
    return full_fit(x, mean, W)


@LEAVE_ONE_OUT.mistake(
    "the mean in place of the entry",
    "Your estimate is the fit when entry j is replaced by its mean. That is still an equation, and "
    "an entry that is left out should give none.",
)
def mean_imputed(x: Vector, mean: Vector, W: Matrix) -> Vector:
    return full_fit(x, mean, W) - leverages(W) * (x - mean)


@LEAVE_ONE_OUT.mistake(
    "errors for estimates",
    "These are the errors of the estimates. Return the estimates themselves.",
)
def errors(x: Vector, mean: Vector, W: Matrix) -> Vector:
    return x - solutions.leave_one_out(x, mean, W)


@LEAVE_ONE_OUT.mistake("no centring", "You fitted Wz to x itself. The model has a mean as well.")
def uncentred(x: Vector, mean: Vector, W: Matrix) -> Vector:
    return solutions.leave_one_out(x, 0 * mean, W)


@LEAVE_ONE_OUT.mistake("mean not added back", "Your estimates are those of x - mean, not of x.")
def without_mean(x: Vector, mean: Vector, W: Matrix) -> Vector:
    return solutions.leave_one_out(x, mean, W) - mean


def alike_at_short_rows(given: Input, result: Vector) -> list[Rule]:
    """An answer may give each long row of W a fit of its own, and so be right there."""
    squares = np.sum(given.arguments[2] ** 2, axis=1)
    return [CloseWhere("result", result, squares <= max(0.5, squares.min()), "entries")]


assumes_orthonormal = LEAVE_ONE_OUT.mistake(
    "W taken as orthonormal",
    "Your formula holds only for orthonormal columns. Which other matrix has the same span as W?",
    likeness=alike_at_short_rows,
)


@assumes_orthonormal
def transposed_for_inverse(x: Vector, mean: Vector, W: Matrix) -> Vector:
    return x - (x - mean - W @ (W.T @ (x - mean))) / (1 - np.sum(W**2, axis=1))


@assumes_orthonormal
def rows_of_w_for_leverages(x: Vector, mean: Vector, W: Matrix) -> Vector:
    return x - (x - full_fit(x, mean, W)) / (1 - np.sum(W**2, axis=1))


def right_where_unique(given: Input, _: Vector) -> list[Rule]:
    right, is_unique = (
        solutions.leave_one_out(*given.arguments[:3]),
        leverages(given.arguments[2]) < 0.9999,
    )
    return [CloseWhere("result", right, is_unique, "entries", TOLERANCE)]


undetermined = LEAVE_ONE_OUT.mistake(
    "an entry that the others do not determine",
    "You go wrong at entries without which z is not unique. There you need the shortest z for the "
    "given W, as in exercise 1. It need not be 0, another basis has another shortest z, and "
    "neither a division nor `np.linalg.solve` can find it. There are at most k such entries.",
    section("When is the answer unique?", 6),
    right_where_unique,
)


@undetermined
def solves_singular_systems(x: Vector, mean: Vector, W: Matrix) -> Vector:
    grams = W.T @ W - W[:, :, None] * W[:, None]
    targets = W.T @ (x - mean) - W * (x - mean)[:, None]
    return mean + np.sum(W * np.linalg.solve(grams, targets[:, :, None])[:, :, 0], axis=1)


@undetermined
def divides_by_zero(x: Vector, mean: Vector, W: Matrix) -> Vector:
    return np.where(leverages(W) < 0.9999, solutions.leave_one_out(x, mean, W), np.nan)

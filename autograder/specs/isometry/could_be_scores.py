"""Telling the scores of an orthonormal W from other maps of the same table.

Wrong answers of one bit can agree by chance, so a hint says only what is true of all its cases.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import cloud, offset, orthonormal, size
from autograder.exercises.spec import Exercise, Input, section
from autograder.exercises.verifying import decides, shuffled
from labkit.checking.recording import Criterion
from solutions.arrays import Matrix

Maps = Iterator[tuple[str, Matrix, Matrix]]
FULL, FLAT, UNITS = "rows that span all d dimensions", "rows in a smaller flat", "any unit"
SLIGHT = 0.02  # with the singular values of `table`, well over the stated margin of 0.001


def table(rng: Generator, n: int, d: int, rank: int) -> Matrix:
    """Return off-centre rows in a flat, spread enough that centring adds no visible rank."""
    return cloud(rng, n, d, np.sqrt(n) * rng.uniform(5, 10, rank))


def bent(rng: Generator, X: Matrix, Z: Matrix, amount: float) -> Matrix:
    """Add to Z a change that no affine function of the rows of X can reduce."""
    affine, change = np.column_stack([X, np.ones(len(X))]), rng.normal(size=Z.shape)
    change -= affine @ np.linalg.lstsq(affine, change, rcond=1e-9)[0]
    return Z + change * amount * np.linalg.norm(X - X.mean(axis=0)) / np.linalg.norm(change)


def full_maps(rng: Generator) -> Maps:
    for k in (2, 3):
        d = size(rng, 4, 5)
        X, W = table(rng, size(rng, 11, 14), d, d), orthonormal(rng, d, k)
        scores = solutions.pca_transform(X, *solutions.pca_fit(X, k))
        turn = orthonormal(rng, k, k)
        yield "PCA scores, rotated or reflected", X, scores @ turn
        yield "an orthonormal W, with no centring", X, X @ W
        yield "an orthonormal W, and a shift", X, X @ W + offset(rng, k)
        yield "some of the columns of X, shifted", X, X[:, rng.permutation(d)[:k]] + offset(rng, k)
        yield "scores with a small change that is not linear", X, bent(rng, X, X @ W, SLIGHT)
        factors = np.append(np.ones(k - 1), 1 + SLIGHT * (-1) ** k)
        yield "scores, slightly scaled in one direction", X, X @ W * factors @ turn
    yield "PCA scores", X, scores
    yield "an isometry, k = d", X, X @ orthonormal(rng, d, d) + offset(rng, d)
    yield "one direction, k = 1", X, (X - offset(rng, d)) @ W[:, :1]
    yield "one direction, k = 1, doubled", X, 2 * X @ W[:, :1]
    yield "whitened PCA scores", X, scores / scores.std(axis=0)
    yield "scores, all shrunk", X, X @ W * rng.uniform(0.5, 0.8)
    yield "a stretch and a shrinking that balance", X, X @ W * np.sqrt([1.5, 0.5, 1])
    slanted = np.column_stack([W[:, 0], 0.6 * W[:, 0] + 0.8 * W[:, 1]])
    yield "unit columns that are not perpendicular", X, X @ slanted
    yield "scores with a large change that is not linear", X, bent(rng, X, scores, 0.3)
    yield "scores, in the wrong order of rows", X, np.roll(scores, 1, axis=0)
    X = table(rng, d + 1, d, d)
    yield "an orthonormal W, n = d + 1", X, X @ W + offset(rng, k)
    X = table(rng, size(rng, 4, 6), 1, 1)
    yield "a change of sign, d = 1", X, offset(rng, 1) - X


def flat_maps(rng: Generator) -> Maps:
    def scaled(X: Matrix, *factors: float) -> Matrix:
        """Return a map that multiplies perpendicular directions of the flat by these factors."""
        k = len(factors)
        scores = solutions.pca_transform(X, *solutions.pca_fit(X, k))
        return scores * factors @ orthonormal(rng, k, k) + offset(rng, k)

    for shape, n, d, rank in [("tall", size(rng, 9, 11), 4, 3), ("wide", 5, 6, 4)]:
        X, spare = table(rng, n, d, rank), d - rank
        label, short = f"{shape} data of rank {rank}, d = {d}", rng.uniform(0.4, 0.8, spare)
        yield f"{label}: PCA scores", X, scaled(X, 1, 1)
        yield f"{label}: an orthonormal W", X, X @ orthonormal(rng, d, rank)
        yield f"{label}: an isometry", X, X @ orthonormal(rng, d, d)
        yield f"{label}: {spare} of the directions shrunk", X, scaled(X, 1, *short)
        yield f"{label}: {spare + 1} of the directions shrunk", X, scaled(X, 0.9, *short)
        yield f"{label}: a slight stretch", X, scaled(X, 1 + SLIGHT, short[0])
        yield f"{label}: Z is constant, k = {spare + 1}", X, np.ones((n, spare + 1))
    yield f"{label}: Z is constant, k = {spare}", X, np.ones((n, spare))
    X = table(rng, size(rng, 8, 10), 5, 2)
    yield "data in a plane: a change that is not linear", X, bent(rng, X, scaled(X, 1, 1), SLIGHT)
    X = table(rng, 2, 3, 1)
    yield "two rows, moved closer", X, scaled(X, 0.5)
    yield "two rows, moved apart", X, scaled(X, 1.5)


def maps_in_other_units(rng: Generator) -> Maps:
    for label, unit in [("tiny", 1e-10), ("huge", 1e10)]:
        X, W = unit * table(rng, size(rng, 8, 10), 3, 3), orthonormal(rng, 3, 2)
        yield f"{label} numbers: an orthonormal W", X, X @ W
        yield (
            f"{label} numbers: a change that is not linear",
            X,
            bent(rng, X / unit, X @ W / unit, SLIGHT) * unit,
        )
        yield f"{label} numbers: a slight stretch", X, X @ W * (1 + SLIGHT)


def inputs(rng: Generator) -> Iterator[Input]:
    return shuffled(rng, {FULL: full_maps, FLAT: flat_maps, UNITS: maps_in_other_units})


COULD_BE_SCORES = Exercise(
    solutions.could_be_scores,
    returns=["answer"],
    section=section("The approximate isometry", 5),
    criteria=(Criterion(FULL, 3), Criterion(FLAT, 3, needs=FULL), Criterion(UNITS, needs=FULL)),
    inputs=inputs,
    rules=decides,
    likeness=decides,
)


def linear_fit(X: Matrix, Z: Matrix) -> tuple[Matrix, bool]:
    """Return the shortest least-squares W for the centred tables, and whether it fits exactly."""
    Xc, Zc = X - X.mean(axis=0), Z - Z.mean(axis=0)
    W = np.linalg.lstsq(Xc, Zc, rcond=1e-9)[0]
    return W, bool(np.linalg.norm(Xc @ W - Zc) < 1e-9 * np.linalg.norm(Xc))


def is_orthonormal(W: Matrix) -> bool:
    return bool(np.abs(W.T @ W - np.eye(W.shape[1])).max() < 1e-9)


@COULD_BE_SCORES.mistake("always True", "You say True for maps that no orthonormal W gives.")
def always(X: Matrix, Z: Matrix) -> bool:
    return True


@COULD_BE_SCORES.mistake(
    "always False",
    "You say False for maps that an orthonormal W does give. W need not hold principal components, "
    "μ need not be the mean, and every comparison must allow for rounding.",
)
def never(X: Matrix, Z: Matrix) -> bool:
    return False


@COULD_BE_SCORES.mistake(
    "no shift allowed",
    "You reject right maps in which Z is not simply X times a matrix. What can μ do to Z, and how "
    "can you remove its effect without knowing it?",
)
def unshifted(X: Matrix, Z: Matrix) -> bool:
    error = np.linalg.norm(X @ np.linalg.lstsq(X, Z)[0] - Z)
    return bool(error < 1e-9 * np.linalg.norm(X)) and solutions.could_be_scores(X, Z)


@COULD_BE_SCORES.mistake(
    "any matrix W",
    "You accept maps that some matrix W fits exactly, but that stretch the data, or shrink it in a "
    "way that orthonormal columns cannot. An exact fit is not enough. Look at WᵀW too.",
)
def any_linear_map(X: Matrix, Z: Matrix) -> bool:
    return linear_fit(X, Z)[1]


@COULD_BE_SCORES.mistake(
    "the fit is not tested",
    "You accept maps that are not (X - μ) W for any matrix W. A best fit need not be an exact fit. "
    "Measure what it leaves, relative to the size of the data.",
)
def fit_untested(X: Matrix, Z: Matrix) -> bool:
    W, is_exact = linear_fit(X, Z)
    return solutions.could_be_scores(X, Z) if is_exact else is_orthonormal(W)


@COULD_BE_SCORES.mistake(
    "no distance grows",
    "You accept wrong maps in which no distance grows. All scores have that property, but other "
    "maps have it too.",
)
def by_distances(X: Matrix, Z: Matrix) -> bool:
    before, after = (np.linalg.norm(Y[:, None] - Y, axis=-1) for Y in (X, Z))
    return bool((after <= before * (1 + 1e-9)).all())


@COULD_BE_SCORES.mistake(
    "only the shortest W",
    "You reject right maps of rows that lie in a smaller flat. Many W then give the same Z, and "
    "the one that least squares returns need not be the orthonormal one.",
)
def shortest_only(X: Matrix, Z: Matrix) -> bool:
    W, is_exact = linear_fit(X, Z)
    return is_exact and is_orthonormal(W)


@COULD_BE_SCORES.mistake(
    "unused dimensions not counted",
    "You accept maps that shrink too many directions of a smaller flat. W can make up the lost "
    "length only outside the flat. How many dimensions does it have there?",
)
def any_shrinking_of_a_flat(X: Matrix, Z: Matrix) -> bool:
    W, is_exact = linear_fit(X, Z)
    is_flat = np.linalg.matrix_rank(X - X.mean(axis=0), 1e-9 * np.abs(X).max()) < len(W)
    return is_exact and bool(np.linalg.norm(W, 2) < 1 + 1e-9 if is_flat else is_orthonormal(W))


@COULD_BE_SCORES.mistake(
    "a fixed tolerance",
    "You go wrong when the numbers are tiny or huge. Rounding error grows with the data, so a "
    "tolerance must too. `np.allclose` has a fixed part, `atol`.",
)
def in_fixed_units(X: Matrix, Z: Matrix) -> bool:
    largest = np.abs(X).max()
    return bool(largest < 1e-8 or (largest < 1e8 and solutions.could_be_scores(X, Z)))

"""Points from their distances."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import cloud, orthonormal, size
from autograder.exercises.spec import Exercise, Input, section
from labkit.checking.properties.isometry import HasDistances
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.random_starts import Breaks
from labkit.checking.rules.rounding import NaNOnlyAt
from solutions.arrays import Matrix, Vector

USUAL, FEWER, FEW_POINTS = "points in k dimensions", "points in fewer dimensions", "n < k"
SYMMETRIC, UNITS = "symmetric points", "any unit"
TOLERANCE = 1e-3  # of the largest distance: a square root turns rounding into far larger numbers


def inputs(rng: Generator) -> Iterator[Input]:
    def case(label: str, points: Matrix, k: int, criterion: str = USUAL) -> Input:
        return Input(label, solutions.pairwise_distances(points), k, criterion=criterion)

    yield case("points in the plane", cloud(rng, size(rng, 6, 9), 2), 2)
    yield case("points in many dimensions", cloud(rng, 12, k := size(rng, 4, 6)), k)
    yield case("points on a line", cloud(rng, size(rng, 4, 7), 1), 1)
    yield case("k + 1 points", cloud(rng, 4, 3), 3)
    yield case("a long, thin cloud", cloud(rng, 9, 2, np.array([30, 3])), 2)
    yield case("tiny distances", 1e-7 * cloud(rng, 7, 3), 3, UNITS)
    yield case("huge distances", 1e7 * cloud(rng, 7, 2), 2, UNITS)
    corners = rng.permutation(np.array(list(product([0, rng.uniform(2, 5)], repeat=3))))
    yield case("the corners of a cube", corners, 3, SYMMETRIC)
    n = size(rng, 6, 8)
    yield case("equally distant points", rng.uniform(2, 5) * np.eye(n), n - 1, SYMMETRIC)
    yield case("points on a line, k = 3", cloud(rng, size(rng, 5, 7), 1), 3, FEWER)
    yield case("points in a plane, k = n", cloud(rng, n := size(rng, 7, 9), 2), n, FEWER)
    repeated = np.repeat(cloud(rng, 3, 2) @ orthonormal(rng, 2, 2), [3, 2, 1], axis=0)
    yield case("repeated points", repeated, 3, FEWER)
    yield case("all points equal", np.zeros((size(rng, 3, 5), 1)), 2, FEWER)
    yield case("three points, k > 3", cloud(rng, 3, 2), size(rng, 4, 6), FEW_POINTS)
    yield case("a single point", np.zeros((1, 1)), 2, FEW_POINTS)


def rules(given: Input, _: Matrix) -> list[Rule]:
    D = given.arguments[0]
    return [HasDistances("points", D, TOLERANCE * (D.max() or 1))]


def same_distances(_: Input, points: Matrix) -> list[Rule]:
    D = solutions.pairwise_distances(points)
    return [HasDistances("points", D, TOLERANCE * D.max())]


CLASSICAL_MDS = Exercise(
    solutions.classical_mds,
    returns=["points"],
    section=section("Classical multidimensional scaling", 5),
    criteria=(
        Criterion(USUAL, 6),
        Criterion(SYMMETRIC, needs=USUAL),
        Criterion(UNITS, needs=USUAL),
        Criterion(FEWER, needs=USUAL),
        Criterion(FEW_POINTS, needs=USUAL),
    ),
    inputs=inputs,
    rules=rules,
    likeness=same_distances,
)


def top_eigenpairs(D: Matrix, k: int) -> tuple[Vector, Matrix]:
    """Return those of the centred Gram matrix, with zeros after the first n."""
    C, first = np.eye(len(D)) - 1 / len(D), np.eye(len(D), k)
    values, vectors = np.linalg.eigh(-C @ D**2 @ C / 2)
    return values[::-1] @ first, vectors[:, ::-1] @ first


@CLASSICAL_MDS.mistake(
    "distances not squared",
    "Your points fit the square roots of the entries of D. Dot products come from the squares of "
    "distances.",
)
def unsquared(D: Matrix, k: int) -> Matrix:
    return solutions.classical_mds(np.sqrt(D), k)


@CLASSICAL_MDS.mistake(
    "a factor of 2",
    "Every distance is √2 times too long, so your dot products are twice too large. Expand "
    "‖u - v‖² again.",
)
def doubled(D: Matrix, k: int) -> Matrix:
    return np.sqrt(2) * solutions.classical_mds(D, k)


wrong_lengths = CLASSICAL_MDS.mistake(
    "columns of the wrong length",
    "Your columns have the right directions, but the wrong lengths. If Z Zᵀ has the eigenvalue λ, "
    "how long is that column of Z?",
)


@wrong_lengths
def unit_columns(D: Matrix, k: int) -> Matrix:
    return top_eigenpairs(D, k)[1]


@wrong_lengths
def without_the_root(D: Matrix, k: int) -> Matrix:
    values, vectors = top_eigenpairs(D, k)
    return vectors * values


negative_root = CLASSICAL_MDS.mistake(
    "NaN in the points",
    "A NaN usually comes from the root of a negative number, or from 0 / 0. Print the numbers "
    "whose roots you take. If one is barely below 0, it is a 0 with rounding error. If it is far "
    "below 0, your matrix is not a Gram matrix.",
    likeness=lambda _, points: [NaNOnlyAt("points", np.full(points.shape, True))],
)


@negative_root
def rounded_below_zero(D: Matrix, k: int) -> Matrix:
    # Rounding at its worst, so that this covers the NaNs of every solver.
    values, vectors = top_eigenpairs(D, k)
    return vectors * np.sqrt(values - 1e-12 * values[0])


@negative_root
def wrong_sign(D: Matrix, k: int) -> Matrix:
    values, vectors = top_eigenpairs(D, k)
    return vectors * np.sqrt(-values)


@CLASSICAL_MDS.mistake(
    "all points in one place",
    "Your points are all equal, or nearly so. Check the sign of your matrix, and that you keep its "
    "largest eigenvalues: `eigh` lists them last. A fixed threshold such as 1e-10 also removes "
    "real eigenvalues when the distances are tiny.",
    likeness=lambda given, _: [
        HasDistances("points", 0 * given.arguments[0], TOLERANCE * given.arguments[0].max())
    ],
)
def collapsed(D: Matrix, k: int) -> Matrix:
    return np.zeros((len(D), k))


@CLASSICAL_MDS.mistake(
    "equal eigenvalues",
    "You go wrong on symmetric points, whose Gram matrix has equal eigenvalues. `np.linalg.eig` "
    "may then return eigenvectors that are not perpendicular. Use a solver for symmetric matrices.",
    likeness=lambda given, points: [Breaks.of(rules(given, points)[0])],
)
def not_perpendicular(D: Matrix, k: int) -> Matrix:
    values, _ = top_eigenpairs(D, k)
    points = solutions.classical_mds(D, k)
    if k > 1 and values[1] > (1 - 1e-9) * values[0]:
        points[:, 1] = 0.6 * points[:, 0] + 0.8 * points[:, 1]
    return points


too_few_columns = CLASSICAL_MDS.mistake(
    "too few columns",
    "The distances are right, but the result needs k columns even when fewer would be enough.",
)


@too_few_columns
def at_most_n_columns(D: Matrix, k: int) -> Matrix:
    return solutions.classical_mds(D, min(k, len(D)))


@too_few_columns
def positive_eigenvalues_only(D: Matrix, k: int) -> Matrix:
    values, _ = top_eigenpairs(D, k)
    return solutions.classical_mds(D, np.sum(values > 1e-9 * values[0]))

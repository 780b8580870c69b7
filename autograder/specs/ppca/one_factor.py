"""`has_one_factor`: whether one factor explains a covariance matrix.

Each false case is more than 0.001, in some correlation, from every model with one factor. Answers
of one bit agree by chance, so a hint says only what is true of all the cases that it covers.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.spec import Exercise, Input, section
from autograder.exercises.verifying import decides, in_secret_order
from labkit.checking.recording import Criterion
from solutions.arrays import Matrix, Vector

Cases = Iterator[tuple[str, Matrix]]
CORRELATED, ZEROS, UNITS = "correlated features", "correlations of 0", "very different units"


def with_unit_diagonal(R: Matrix) -> Matrix:
    return np.where(np.eye(len(R), dtype=bool), 1.0, R)


def from_loadings(w: Vector) -> Matrix:
    return with_unit_diagonal(np.outer(w, w))


def side_by_side(R: Matrix, S: Matrix) -> Matrix:
    return np.pad(R, (0, len(S))) + np.pad(S, (len(R), 0))


def one_factor(rng: Generator, d: int) -> Matrix:
    return from_loadings(rng.uniform(0.4, 0.8, d))


def heywood(rng: Generator, d: int) -> Matrix:
    return from_loadings(np.append(rng.uniform(1.05, 1.1), rng.uniform(0.4, 0.55, d - 1)))


def one_changed(rng: Generator, d: int, change: float) -> Matrix:
    R = one_factor(rng, d)
    R[[-1, -2], [-2, -1]] += change
    return R


def correlated(rng: Generator) -> Cases:
    for d in (3, 4, 5, size(rng, 6, 8)):
        yield "one factor", one_factor(rng, d)
    for d in (3, 4, size(rng, 5, 6)):
        rest = rng.uniform(0.4, 0.8, d - 1)
        yield "one factor, and a feature with little noise", from_loadings(np.append(0.98, rest))
        yield "one factor, and a weak loading", from_loadings(np.append(0.08, rest))
        yield "equal loadings", from_loadings(np.full(d, rng.uniform(0.3, 0.9)))
        yield "a loading too large for its feature's variance", heywood(rng, d)
        negative = -from_loadings(rng.uniform(0.25, 0.38, d))
        yield "signs that one factor cannot give", with_unit_diagonal(negative)
    for d, change in [(4, 0.02), (5, -0.02), (size(rng, 6, 8), 0.02)]:
        yield "one factor, with one correlation slightly changed", one_changed(rng, d, change)
    R = from_loadings(rng.uniform(0.3, 0.5, size(rng, 5, 6)))
    R[[0, 1], [1, 0]] *= -1
    yield "one factor, with the sign of one correlation changed", R
    for d in (4, size(rng, 5, 7)):
        group, place = np.arange(d) % 2, np.arange(d)
        second = 0.15 * (group[:, None] == group)
        yield "two factors", with_unit_diagonal(from_loadings(rng.uniform(0.4, 0.6, d)) + second)
        yield "a chain of features", rng.uniform(0.4, 0.7) ** np.abs(place[:, None] - place)


def with_zeros(rng: Generator) -> Cases:
    pair = from_loadings(np.full(2, rng.uniform(0.9, 0.95)))
    yield "one feature", np.eye(1)
    yield "two features", pair
    yield "independent features", np.eye(size(rng, 3, 5))
    yield "one correlated pair among independent features", side_by_side(np.eye(3), pair)
    for d in (3, size(rng, 4, 5)):
        yield "one factor, with loadings of 0", side_by_side(np.eye(3), one_factor(rng, d))
        yield "two independent groups", side_by_side(one_factor(rng, d - 1), pair)
        neighbours = rng.uniform(0.3, 0.45) * (np.eye(d, k=1) + np.eye(d, k=-1))
        yield "only neighbours are correlated", np.eye(d) + neighbours
    yield "a loading too large, and one of 0", side_by_side(np.eye(1), heywood(rng, 3))
    yield "a changed correlation, and a 0", side_by_side(np.eye(1), one_changed(rng, 4, 0.02))


def for_other_units(rng: Generator) -> Cases:
    for d in (4, 5):
        yield "one factor", one_factor(rng, d)
        yield "one correlation slightly changed", one_changed(rng, d, 0.02)
    yield "a loading too large for its feature's variance", heywood(rng, 4)


def covariance_of(rng: Generator, R: Matrix, low: float, high: float) -> Matrix:
    """Give the features random units and signs, in a random order."""
    units = np.geomspace(low, high, len(R)) * rng.uniform(0.8, 1.2, len(R))
    units = rng.permutation(units) * rng.choice([-1, 1], len(R))
    order = rng.permutation(len(R))
    return (R * np.outer(units, units))[np.ix_(order, order)] + 0.0  # no −0 in a printed input


def factor_inputs(rng: Generator) -> Iterator[Input]:
    def usual(cases: Cases) -> list[tuple[str, Matrix]]:
        return [(label, covariance_of(rng, R, 0.7, 3)) for label, R in cases]

    w = rng.permutation([1, -2, 3, size(rng, 1, 4)])
    whole = "one factor and equal noise, as integers", np.outer(w, w) + 2 * np.eye(4, dtype=int)
    ranges = {"tiny": (1e-5, 1e-4), "huge": (1e4, 1e5), "tiny and huge": (1e-4, 1e4)}
    rescaled = [
        (f"{label}, {kind} variances", covariance_of(rng, R, *limits))
        for kind, limits in ranges.items()
        for label, R in for_other_units(rng)
    ]
    groups = {
        CORRELATED: [*usual(correlated(rng)), whole],
        ZEROS: usual(with_zeros(rng)),
        UNITS: rescaled,
    }
    return in_secret_order(rng, groups)


HAS_ONE_FACTOR = Exercise(
    solutions.has_one_factor,
    returns=["answer"],
    section=section("Factor analysis", 11),
    criteria=(
        Criterion(CORRELATED, 4),
        Criterion(ZEROS, 2, needs=CORRELATED),
        Criterion(UNITS, needs=CORRELATED),
    ),
    inputs=factor_inputs,
    rules=decides,
)


@HAS_ONE_FACTOR.mistake(
    "always True",
    "You say True for matrices that no model with one factor gives. Do you test every entry of C, "
    "with a tolerance that is small and does not depend on the units?",
)
def factor_always(C: Matrix) -> bool:
    return True


@HAS_ONE_FACTOR.mistake(
    "always False",
    "You say False for matrices that one factor does give. Do you allow for rounding, for "
    "negative loadings, and for a different unique variance in each feature?",
)
def factor_never(C: Matrix) -> bool:
    return False


@HAS_ONE_FACTOR.mistake(
    "unique variances not tested",
    "You accept a matrix whose entries off the diagonal fit one factor. What does that factor "
    "leave of each variance on the diagonal?",
    section=section("Where probabilistic PCA fails", 11),
)
def factor_off_diagonal(C: Matrix) -> bool:
    return solutions.has_one_factor(C + np.diag(np.diag(C)))


@HAS_ONE_FACTOR.mistake(
    "signs not tested",
    "You accept covariances that have the right sizes, but impossible signs. With one factor, "
    "can three features all be negatively correlated with each other?",
)
def factor_by_sizes(C: Matrix) -> bool:
    return solutions.has_one_factor(np.abs(C))


@HAS_ONE_FACTOR.mistake(
    "zeros rejected",
    "You reject a matrix in which a feature is correlated with no other. Which loading does such "
    "a feature need, and do you divide by one of its covariances?",
)
def factor_without_zeros(C: Matrix) -> bool:
    return bool(C.all()) and solutions.has_one_factor(C)


@HAS_ONE_FACTOR.mistake(
    "zeros accepted",
    "You accept a matrix with zeros that one factor cannot give. If a covariance is 0, what "
    "follows for the two loadings? And the other features must still fit.",
)
def factor_if_zeros(C: Matrix) -> bool:
    return not C.all() or solutions.has_one_factor(C)


@HAS_ONE_FACTOR.mistake(
    "a tolerance that depends on the units",
    "You go wrong when variances are tiny. The answer does not depend on the units, so your "
    "tolerance must not depend on them either.",
)
def factor_absolute(C: Matrix) -> bool:
    return bool(np.abs(C).max() < 1e-6) or solutions.has_one_factor(C)

"""Telling PMI matrices from matrices that no table of counts gives.

Wrong answers can agree by chance, so a hint says only what is true of all the cases it covers.
"""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.spec import Exercise, Input, section
from autograder.exercises.verifying import decides, in_secret_order
from autograder.specs.language.counting import whole_pmi
from labkit.checking.recording import Criterion
from solutions.arrays import Matrix, Vector

Draw = Callable[[], Matrix]
SYMMETRIC, ANY = "symmetric matrices", "other matrices"
WORST_CONDITION = 1000
# Ten times the distance that the assignment promises, since it is estimated to first order.
MARGIN = 1e-3


def totals_of(M: Matrix) -> tuple[Vector, Vector]:
    """Return the only row and column totals that could give the PMI M, if all counts sum to 1."""
    return np.linalg.solve(np.exp(M).T, np.ones(len(M))), np.linalg.solve(
        np.exp(M), np.ones(len(M))
    )


def distance_to_pmi(M: Matrix) -> float:
    """Return how far some entry must move, at least, to make the totals positive with the sum 1."""
    K, (p, q) = np.exp(M), totals_of(M)
    reach = np.abs(np.linalg.inv(K))
    by_sum = abs(q.sum() - 1) / (np.abs(p) @ K @ np.abs(q))
    return float(max(by_sum, *-q / (reach @ K @ np.abs(q)), *-p / (np.abs(p) @ K @ reach)))


def clear_case(draw: Draw, is_true: bool) -> Matrix:
    while True:
        M = draw()
        if np.linalg.cond(np.exp(M)) < WORST_CONDITION and (is_true or distance_to_pmi(M) > MARGIN):
            return M


def counts(rng: Generator, symmetric: bool, zeros: bool = False, spread: float = 1) -> Matrix:
    """Return a table whose most frequent word is about `spread` times as frequent as the rarest."""
    d = size(rng, 3, 7)
    X = rng.integers(1, 20, (d, d)) + np.diag(rng.integers(10, 40, d))
    if zeros:
        X[0, -1] = X[-1, 0] = 0
    frequency = rng.permutation(np.geomspace(1, spread, d))
    return np.outer(frequency, frequency) * (X + X.T if symmetric else rng.permutation(X))


def pmi(X: Matrix) -> Matrix:
    with np.errstate(divide="ignore"):
        return whole_pmi(X)


def with_negative_total(rng: Generator, symmetric: bool) -> Matrix:
    """Return a matrix that meets every equation of a PMI, but with a negative total for one row."""
    d = size(rng, 3, 6)
    p, q = rng.dirichlet(np.full(d, 8), 2)
    p = rng.permutation(np.append(-0.2, 1.2 * p[1:] / p[1:].sum()))
    q = p if symmetric else q
    excess = (np.eye(d) - p) * rng.uniform(1, 2, d) @ (np.eye(d) - q).T
    return np.log(1 - 0.8 * excess / excess.min())


def matrices(rng: Generator, symmetric: bool) -> Iterator[tuple[str, Matrix]]:
    def usual() -> Matrix:
        return pmi(counts(rng, symmetric))

    def sparse() -> Matrix:
        return pmi(counts(rng, symmetric, zeros=True))

    def one_entry_changed() -> Matrix:
        M = usual()
        M[0, 0] += 0.5
        return M

    def negative() -> Matrix:
        return with_negative_total(rng, symmetric)

    true: list[tuple[str, Draw]] = [
        *[("the PMI of a table", usual)] * 3,
        *[("the PMI of a table with counts of 0", sparse)] * 2,
        *[("the PMI of rare and frequent words", lambda: pmi(counts(rng, symmetric, spread=150)))]
        * 2,
        ("the PMI of a diagonal table", lambda: pmi(np.diag(rng.uniform(1, 9, size(rng, 2, 4))))),
    ]
    false: list[tuple[str, Draw]] = [
        ("a positive PMI matrix", lambda: np.maximum(usual(), 0)),
        ("a shifted PMI matrix", lambda: sparse() - np.log(size(rng, 2, 5))),
        ("a PMI matrix plus 0.003", lambda: usual() + 0.003),
        ("a PMI matrix minus 0.003", lambda: usual() - 0.003),
        ("a PMI matrix with one entry changed", one_entry_changed),
        ("a PMI matrix in base 2", lambda: usual() / np.log(2)),
        ("a matrix that needs a negative row total", negative),
        ("a matrix that needs a negative column total", lambda: negative().T),
    ]
    for is_true, draws in [(True, true), (False, false)]:
        yield from ((label, clear_case(draw, is_true)) for label, draw in draws)


def inputs(rng: Generator) -> Iterator[Input]:
    symmetric = itertools.chain(matrices(rng, True), matrices(rng, True))
    return in_secret_order(rng, {SYMMETRIC: symmetric, ANY: matrices(rng, False)})


IS_PMI = Exercise(
    solutions.is_pmi,
    returns=["answer"],
    section=section("Pointwise mutual information", 13),
    criteria=(Criterion(SYMMETRIC, 2), Criterion(ANY, needs=SYMMETRIC)),
    inputs=inputs,
    rules=decides,
)


@IS_PMI.mistake(
    "too lenient",
    "You say True for matrices that are the PMI of no table. If you find a table, does it really "
    "have the PMI M, to within rounding?",
)
def pmi_always(M: Matrix) -> bool:
    return True


@IS_PMI.mistake(
    "too strict",
    "On some inputs, you say False for a PMI matrix. Do you allow for rounding, "
    "for −inf, and for rows and columns that all have different totals?",
)
def pmi_never(M: Matrix) -> bool:
    return False


@IS_PMI.mistake(
    "negative totals",
    "You accept a matrix whose equations have a solution, but not one that counts can give. Look "
    "at the signs, for both rows and columns.",
)
def pmi_of_any_signs(M: Matrix) -> bool:
    return bool(np.isclose(totals_of(M)[0].sum(), 1))

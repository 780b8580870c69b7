"""`nmf`, whose start is unknown. It is judged by what holds for every random positive start."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.nonnegative_draws import word_counts
from autograder.exercises.spec import Exercise, Input
from autograder.specs.factorization.steps import (
    MULTIPLICATIVE,
    ZERO_LINES,
    update_unguarded,
    update_w_first,
)
from labkit.checking.calling import seeded_rng
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.random_starts import (
    Breaks,
    DiffersBetweenCalls,
    FitsData,
    StaysPositive,
    UpdatedLast,
    WeakRowsFade,
)
from labkit.checking.rules.values import NonNegative
from solutions.arrays import Matrix

STEPS, COUNT, START = "multiplicative steps", "exactly n_iter steps", "random start"
PLANTED = "two clear parts, many steps"
WEAK = np.array([False, False, True, True])
LUCK = 100  # how far a start may favour ten entries over ten others, in the median call


def two_blocks(rng: Generator, weakness: float) -> Matrix:
    """Return two constant blocks on a diagonal, the second scaled by `weakness`.

    With k = 1 a step is the power method. After m steps, the second block's rows of Z are
    weakness^(2m - 1) times the first's, times the luck of the start. That counts the steps.
    """
    return np.kron(np.diag([1, weakness]), np.ones((2, size(rng, 10, 12)))) * rng.uniform(1e4, 2e4)


def planted(rng: Generator) -> Matrix:
    """Return data of rank 2 with two equally strong parts, of which rank 1 misses nearly half."""
    Z, W = (np.kron(np.eye(2), rng.uniform(1, 3, (size(rng, 3, 5), 1))) + 0.05 for _ in range(2))
    return Z @ W.T


def nmf_inputs(rng: Generator) -> Iterator[Input]:
    def case(
        label: str, X: Matrix, k: int, n_iter: int, criterion: str = STEPS, repeat: int = 1
    ) -> Input:
        seed = seeded_rng(size(rng, 0, 2**31))
        return Input(label, X, k, n_iter, seed, criterion=criterion, repeat=repeat)

    def positive(n: int, d: int) -> Matrix:
        return 5 * np.exp(rng.uniform(-2, 3, (n, d)))

    yield case("tall data, 2 steps", positive(size(rng, 12, 15), size(rng, 6, 8)), 3, 2, repeat=3)
    yield case("wide data, 3 steps", positive(size(rng, 5, 7), size(rng, 10, 13)), 4, 3, repeat=2)
    yield case("square integer data, 2 steps", 1 + word_counts(rng, 6, 6), 2, 2, repeat=3)
    yield case(PLANTED, planted(rng), 2, size(rng, 40, 50), repeat=2)
    many = size(rng, 120, 140)
    for label, n_iter, weakness, repeat in [
        ("1 step", 1, 1e-4, 3),
        ("2 steps", 2, 1e-2, 3),
        ("many steps", many, 1e-6 ** (1 / (2 * many - 1)), 1),
    ]:
        label = f"a strong block and a weaker one, k = 1, {label}"
        yield case(label, two_blocks(rng, weakness), 1, n_iter, COUNT, repeat)
    yield case("two calls with one rng", positive(size(rng, 5, 7), 4), 2, 2, START, repeat=2)
    X = positive(size(rng, 7, 9), size(rng, 11, 13))
    X[rng.integers(len(X))] = X[:, rng.integers(len(X))] = 0
    yield case("X has an all-zero row and column", X, 2, 5, ZERO_LINES)


def fading(given: Input) -> WeakRowsFade:
    X, _, n_iter, _ = given.arguments
    expected = (X[-1, -1] / X[0, 0]) ** (2 * n_iter - 1)
    # A guard can only speed the fading up. One step sets the lower limit, far from the next step.
    least = expected / LUCK**3 if n_iter == 1 else 0
    return WeakRowsFade("Z", WEAK, least, expected * LUCK)


def nmf_rules(given: Input, Z: Matrix, W: Matrix) -> list[Rule]:
    X = given.arguments[0]
    signs: list[Rule] = [NonNegative("Z"), NonNegative("W")]
    if given.criterion == COUNT:
        return [*signs, fading(given)]
    if given.criterion == START:
        return [DiffersBetweenCalls("Z")]
    if given.label == PLANTED:
        return [*signs, FitsData("Z", "W", X, 0.02)]
    if given.criterion == STEPS:
        signs += [StaysPositive("Z"), StaysPositive("W")]
    return [*signs, UpdatedLast("W", "Z", X)]


NMF = Exercise(
    solutions.nmf,
    returns=("Z", "W"),
    section=MULTIPLICATIVE,
    criteria=(
        Criterion(STEPS, 3),
        Criterion(COUNT, needs=STEPS),
        Criterion(START, needs=STEPS),
        Criterion(ZERO_LINES, needs=STEPS),
    ),
    inputs=nmf_inputs,
    rules=nmf_rules,
)


def breaks(rule: Rule) -> Rule:
    return Breaks(rule.output, rule.to_plain())


def iterate(
    X: Matrix,
    k: int,
    n_iter: int,
    draw: Callable[..., Matrix],
    update: Callable[..., tuple[Matrix, Matrix]],
) -> tuple[Matrix, Matrix]:
    Z, W = (draw(size=(rows, k)) for rows in X.shape)
    for _ in range(n_iter):
        Z, W = update(X, Z, W)
    return Z, W


@NMF.mistake(
    "a start with negative entries",
    "No step makes a positive entry negative. Which distribution does your start come from?",
    likeness=lambda _, Z, W: [breaks(NonNegative("Z"))],
)
def nmf_normal_start(
    X: Matrix, k: int, n_iter: int, rng: np.random.Generator
) -> tuple[Matrix, Matrix]:
    return iterate(X, k, n_iter, rng.normal, solutions.nmf_update)


@NMF.mistake(
    "the same start each time",
    "Your start does not come from the `rng` that you are given. Do not make or seed your own.",
    likeness=lambda given, Z, W: [breaks(DiffersBetweenCalls("Z"))],
)
def nmf_own_seed(X: Matrix, k: int, n_iter: int, rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    return solutions.nmf(X, k, n_iter, np.random.default_rng(0))


@NMF.mistake(
    "W first",
    "Your last update was to Z. Each step should update Z first and W last.",
    likeness=lambda given, Z, W: [UpdatedLast("Z", "W", given.arguments[0].T)],
)
def nmf_w_first(X: Matrix, k: int, n_iter: int, rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    return iterate(X, k, n_iter, rng.uniform, update_w_first)


@NMF.mistake(
    "too few steps",
    "Count the passes of your loop. Each should go on from the last, and none may be skipped.",
    likeness=lambda given, Z, W: [breaks(replace(fading(given), least=0))],
)
def nmf_short(X: Matrix, k: int, n_iter: int, rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    return solutions.nmf(X, k, n_iter - 1, rng)


@NMF.mistake(
    "too many steps",
    "Count the passes of your loop: n_iter = 1 asks for a single step.",
    likeness=lambda given, Z, W: [breaks(replace(fading(given), most=np.inf))],
)
def nmf_long(X: Matrix, k: int, n_iter: int, rng: np.random.Generator) -> tuple[Matrix, Matrix]:
    return solutions.nmf(X, k, n_iter + 1, rng)


@NMF.mistake(
    "no guard in a denominator",
    "An all-zero row or column of X leads to 0 / 0 in the second step. Guard both divisions.",
)
def nmf_unguarded(
    X: Matrix, k: int, n_iter: int, rng: np.random.Generator
) -> tuple[Matrix, Matrix]:
    return iterate(X, k, n_iter, rng.uniform, update_unguarded)

"""Telling the global minimum of the recommender's objective from other factors.

Each problem is built backwards from its residuals, so that the best factors are exact and cost no
iteration. Wrong answers can agree by chance, so a hint says only what is true of all its cases.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import orthonormal, size
from autograder.exercises.spec import Exercise, Input, section
from autograder.exercises.verifying import Claim, decides, in_secret_order
from autograder.specs.recommenders.nuclear import with_spectrum
from labkit.checking.recording import Criterion
from solutions.arrays import Matrix

Problem = tuple[Matrix, Matrix, Matrix, float]
Problems = Iterator[tuple[str, Problem]]
CHEAPEST, ANY = "the cheapest factors of a product", "any factors"


def fitted(
    rng: Generator, rank: int, fit: float = 1, left: float = 0.7, complete: bool = False
) -> Problem:
    """Return (X, Z, W, λ) with the cheapest factors of this rank, and at least one column.

    The residuals have the singular value `fit` × λ along each component, and at most `left` × λ
    in other directions. So the factors are the best if `fit` is 1 and `left` is at most 1.
    """
    n, d, lam = size(rng, 6, 9), size(rng, 6, 9), rng.choice([0.5, 2, 3]) * rng.uniform(1, 1.4)
    D = with_spectrum(rng, n, d, lam * np.array([*[fit] * rank, left, 0.4, 0.2]))
    if not complete:
        # A rotation keeps the singular values, and makes zeros where entries can be missing.
        D = rng.permutation(np.linalg.qr(D[:, :2], mode="complete").Q.T @ D)[:, rng.permutation(d)]
    U, s, Vt = np.linalg.svd(D, full_matrices=False)
    along = np.isclose(s, fit * lam)
    roots = np.full(rank, np.sqrt(lam * rng.uniform(1, 2)))
    roots[2:] *= 0.7
    Z, W = (np.pad(V[:, along] * roots, ((0, 0), (0, int(rank == 0)))) for V in (U, Vt.T))
    return np.where(np.abs(D) < 1e-12, np.nan, Z @ W.T + D), Z, W, lam


def mixed(problem: Problem, for_Z: Matrix, for_W: Matrix) -> Problem:
    X, Z, W, lam = problem
    return X, Z @ for_Z, W @ for_W, lam


def best_factors(rng: Generator) -> Problems:
    for rank in (1, 2, 3):
        yield f"the best factors, of rank {rank}", fitted(rng, rank, left=rng.uniform(0.5, 0.95))
    yield "the best factors of a complete table", fitted(rng, 2, complete=True)
    yield "factors of zeros, with a large penalty", fitted(rng, 0, left=0.9)
    Q = orthonormal(rng, 3, 3)
    yield "the best factors, both rotated", mixed(fitted(rng, 3), Q, Q)
    yield "the best factors, with a column of zeros", mixed(fitted(rng, 2), *[np.eye(2, 3)] * 2)
    Q = orthonormal(rng, 10, 2).T
    yield "the best factors, spread over ten columns", mixed(fitted(rng, 2), Q, Q)


def other_products(rng: Generator) -> Problems:
    yield "a place where ALS stops, with too few columns", fitted(rng, 1, left=rng.uniform(1.5, 2))
    yield "a place where ALS stops, near the best", fitted(rng, 2, left=1.25)
    spare = mixed(fitted(rng, 2, left=1.6), *[np.eye(2, 3)] * 2)
    yield "a place where ALS stops, with a column of zeros", spare
    yield "factors of zeros, with a small penalty", fitted(rng, 0, left=rng.uniform(1.2, 2))
    yield "the best factors for a smaller penalty", fitted(rng, 2, fit=rng.uniform(0.75, 0.85))
    yield "the best factors for a larger penalty", fitted(rng, 2, fit=rng.uniform(1.2, 2))
    yield "a close fit to a complete table", fitted(rng, 3, fit=0.5, left=0.45, complete=True)
    X, Z, W, lam = fitted(rng, 1)
    yield "factors that fit every known entry", (0 * X + Z @ W.T, Z, W, lam)


def costly_factors(rng: Generator) -> Problems:
    c = rng.uniform(1.2, 2)
    yield "the best product, with a longer Z", mixed(fitted(rng, 2), c * np.eye(2), np.eye(2) / c)
    yield "the best product, with a longer W", mixed(fitted(rng, 2), np.eye(2) / c, c * np.eye(2))
    equal_norms = mixed(fitted(rng, 2), np.diag([c, 1 / c]), np.diag([1 / c, c]))
    yield "the best product, with unequal columns", equal_norms
    shear = np.array([[1, c], [0, 1]])
    yield "the best product, sheared", mixed(fitted(rng, 2), shear, np.linalg.inv(shear).T)
    cancelling = mixed(fitted(rng, 1), np.array([[1, c, c]]), np.array([[1, c, -c]]))
    yield "the best product, with two columns that cancel", cancelling
    one, shorter = np.eye(2), 0.8 * np.eye(2)
    X, Z, W, lam = fitted(rng, 2, fit=0.8)
    X = X - 0.2 * Z @ W.T
    yield "the best Z for a W that is too long", mixed((X, Z, W, lam), shorter, one)
    yield "the best W for a Z that is too long", mixed((X, Z, W, lam), one, shorter)


def inputs(rng: Generator) -> Iterator[Input]:
    def drawn(*draws: Callable[[Generator], Problems]) -> Iterator[Claim]:
        return ((label, *problem) for draw in draws for label, problem in draw(rng))

    cheapest = drawn(best_factors, other_products, best_factors, other_products)
    return in_secret_order(rng, {CHEAPEST: cheapest, ANY: drawn(best_factors, costly_factors)})


ARE_BEST_FACTORS = Exercise(
    solutions.are_best_factors,
    returns=["answer"],
    section=section("What the penalty measures", 12),
    criteria=(Criterion(CHEAPEST, 2), Criterion(ANY, needs=CHEAPEST)),
    inputs=inputs,
    rules=decides,
)


@ARE_BEST_FACTORS.mistake("too lenient", "You say True for factors whose f can be lowered.")
def best_always(X: Matrix, Z: Matrix, W: Matrix, lam: float) -> bool:
    return True


@ARE_BEST_FACTORS.mistake(
    "too strict",
    "On some inputs, you say False for factors with the least f. Try the example in the task. "
    "Do you allow for rounding, leave out the missing entries, and accept that many pairs of "
    "factors are equally good?",
)
def best_never(X: Matrix, Z: Matrix, W: Matrix, lam: float) -> bool:
    return False


@ARE_BEST_FACTORS.mistake(
    "a stop of ALS",
    "You accept factors that ALS cannot move, although better ones exist. Could one more column "
    "lower f?",
    section("Alternating least squares", 12),
)
def best_if_stationary(X: Matrix, Z: Matrix, W: Matrix, lam: float) -> bool:
    D = np.nan_to_num(X - Z @ W.T)
    return np.allclose(D @ W, lam * Z) and np.allclose(D.T @ Z, lam * W)


@ARE_BEST_FACTORS.mistake(
    "the product only",
    "You accept factors whose product is the best one, although other factors of that product "
    "pay a smaller penalty.",
)
def best_by_product(X: Matrix, Z: Matrix, W: Matrix, lam: float) -> bool:
    Y = Z @ W.T
    return np.allclose(solutions.shrink_singular_values(np.where(np.isnan(X), Y, X), lam), Y)


@ARE_BEST_FACTORS.mistake(
    "small residuals only",
    "You accept factors that leave small residuals, but pay too much penalty for that.",
)
def best_if_residuals_small(X: Matrix, Z: Matrix, W: Matrix, lam: float) -> bool:
    return bool(np.linalg.norm(np.nan_to_num(X - Z @ W.T), 2) < 1.000001 * lam)

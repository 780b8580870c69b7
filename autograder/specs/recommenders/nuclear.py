"""The two faces of the nuclear norm: soft-thresholding, and the cheapest factors."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import orthonormal, size, spectrum
from autograder.exercises.rules import Close, HasProduct
from autograder.exercises.spec import Exercise, Input, section
from labkit.checking.properties.recommenders import FactorsCostAtMost
from labkit.checking.rules.base import Rule
from labkit.checking.rules.random_starts import Breaks
from solutions.arrays import Matrix, Vector


def with_spectrum(rng: Generator, n: int, d: int, s: Vector) -> Matrix:
    return orthonormal(rng, n, len(s)) * s @ orthonormal(rng, d, len(s)).T


def close_beside_argument(given: Input, Y: Matrix) -> list[Rule]:
    """The result may be nearly zero, so rounding is measured against the first argument."""
    return [Close("Y", Y, float(np.abs(given.arguments[0]).max()) or 1.0)]


def shrink_inputs(rng: Generator) -> Iterator[Input]:
    s = spectrum(rng, 4)
    yield Input("a square matrix", with_spectrum(rng, 4, 4, s), s[1:3].mean())
    yield Input("a tall matrix", with_spectrum(rng, size(rng, 5, 8), 4, s), s[2:].mean())
    yield Input("a wide matrix", with_spectrum(rng, 4, size(rng, 5, 8), s), s[:2].mean())
    yield Input("λ = 0", with_spectrum(rng, 5, 4, s), 0.0)
    yield Input("λ above every singular value", with_spectrum(rng, 4, 5, s), 1.5 * s[0])


SHRINK = Exercise(
    solutions.shrink_singular_values,
    returns=["Y"],
    section=section("Soft-thresholding", 12),
    inputs=shrink_inputs,
    rules=close_beside_argument,
    likeness=close_beside_argument,
)


@SHRINK.mistake("hard threshold", "The singular values that survive must also become smaller.")
def shrink_hard(A: Matrix, lam: float) -> Matrix:
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return U * (s * (s > lam)) @ Vt


@SHRINK.mistake("past zero", "A singular value below λ stops at 0. It does not become negative.")
def shrink_past_zero(A: Matrix, lam: float) -> Matrix:
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return U * (s - lam) @ Vt


@SHRINK.mistake("entries shrunk", "You shrink the entries. Shrink the singular values instead.")
def shrink_entries(A: Matrix, lam: float) -> Matrix:
    return A - A.clip(-lam, lam)


def factor_inputs(rng: Generator) -> Iterator[Input]:
    yield Input("a tall matrix of rank k", with_spectrum(rng, 7, 4, spectrum(rng, 2)), 2)
    yield Input("a wide matrix", with_spectrum(rng, 3, size(rng, 4, 7), spectrum(rng, 3)), 3)
    yield Input("k above the rank", with_spectrum(rng, 5, 5, spectrum(rng, 2)), size(rng, 3, 4))


def product_rule(given: Input) -> Rule:
    return HasProduct("Z", "W", given.arguments[0], "Your Z Wᵀ is not Y.", transposed=True)


def cost_rule(Z: Matrix, W: Matrix) -> Rule:
    return FactorsCostAtMost("Z", "W", float(np.sum(Z**2) + np.sum(W**2)))


CHEAPEST_FACTORS = Exercise(
    solutions.cheapest_factors,
    returns=["Z", "W"],
    section=section("What the penalty measures", 12),
    inputs=factor_inputs,
    rules=lambda given, Z, W: [product_rule(given), cost_rule(Z, W)],
    likeness=lambda given, Z, W: [HasProduct("Z", "W", Z @ W.T, "", transposed=True)],
)


def too_costly(given: Input, *_: Matrix) -> list[Rule]:
    least = cost_rule(*solutions.cheapest_factors(*given.arguments))
    return [product_rule(given), Breaks.of(least)]


@CHEAPEST_FACTORS.mistake(
    "unequal factors",
    "The product is right. Which two numbers with the product σ have the least sum of squares?",
    likeness=too_costly,
)
def factors_as_in_pca(Y: Matrix, k: int) -> tuple[Matrix, Matrix]:
    V = np.linalg.svd(Y).Vh[:k].T
    return Y @ V, V


@CHEAPEST_FACTORS.mistake(
    "no square root", "Your product has the squares of the singular values of Y."
)
def factors_without_root(Y: Matrix, k: int) -> tuple[Matrix, Matrix]:
    U, s, Vt = np.linalg.svd(Y)
    return U[:, :k] * s[:k], Vt[:k].T * s[:k]

"""The KL divergence, and the multiplicative step that lowers it."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.nonnegative_draws import factor, shapes, word_counts
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.integers import all_whole_numbers
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.values import Close
from solutions.arrays import Matrix

POSITIVE, ZEROS = "positive entries", "0 ln 0 = 0"


def divergence_inputs(rng: Generator) -> Iterator[Input]:
    def model(X: Matrix) -> Matrix:
        return rng.uniform(1.3, 3, X.shape) * X.mean()

    for label, X in {
        "tall data": rng.uniform(0.1, 5, (size(rng, 6, 9), size(rng, 3, 5))),
        "square data below 1": rng.uniform(0.05, 0.9, (4, 4)),
        "wide integer counts": 1 + word_counts(rng, size(rng, 3, 4), size(rng, 6, 9)),
    }.items():
        yield Input(label, X, model(X))
    X = rng.uniform(2, 6, (3, 4))
    yield Input("a Y that is below X", X, X * rng.uniform(0.05, 0.4, X.shape))
    yield Input("Y equal to X", X, X.copy())
    counts = word_counts(rng, size(rng, 4, 6), size(rng, 7, 9))
    yield Input("integer counts with zeros", counts, model(counts), criterion=ZEROS)
    yield Input("fractions with zeros", counts / 20, model(counts / 20), criterion=ZEROS)


def divergence_rules(given: Input, result: np.ndarray) -> list[Rule]:
    # The result is a difference of sums, and may be 0.
    return [Close("result", result, scale=float(sum(map(np.sum, given.arguments))))]


KL_DIVERGENCE = Exercise(
    solutions.kl_divergence,
    returns=["result"],
    section=section("A loss for counts", 9),
    criteria=(Criterion(POSITIVE), Criterion(ZEROS, needs=POSITIVE)),
    inputs=divergence_inputs,
    rules=divergence_rules,
)


@KL_DIVERGENCE.mistake(
    "the linear terms left out",
    "You have only the terms with a logarithm. The others cancel only if X and Y have equal sums.",
)
def divergence_of_distributions(X: Matrix, Y: Matrix) -> float:
    return solutions.kl_divergence(X, Y) + X.sum() - Y.sum()


@KL_DIVERGENCE.mistake(
    "zeros skipped altogether", "Where x is 0 the logarithm's term vanishes, but y still counts."
)
def divergence_skips_zeros(X: Matrix, Y: Matrix) -> float:
    return solutions.kl_divergence(X[X > 0], Y[X > 0])


@KL_DIVERGENCE.mistake(
    "the logarithm of 0", "To NumPy, 0 × ln 0 is NaN. Keep the zeros of X out of the logarithm."
)
def divergence_unguarded(X: Matrix, Y: Matrix) -> float:
    return np.sum(X * np.log(X / Y) - X + Y)


@KL_DIVERGENCE.mistake("a mean for a sum", "You average over the entries. The loss is their sum.")
def divergence_averaged(X: Matrix, Y: Matrix) -> float:
    return solutions.kl_divergence(X, Y) / X.size


@KL_DIVERGENCE.mistake("X and Y swapped", "The divergence is not symmetric: X is the data.")
def divergence_swapped(X: Matrix, Y: Matrix) -> float:
    return solutions.kl_divergence(Y, X)


def update_inputs(rng: Generator) -> Iterator[Input]:
    for label, n, d, k in shapes(rng):
        counts = word_counts(rng, n, d)
        yield Input(f"{label}, integer counts", counts, factor(rng, n, k), factor(rng, d, k))
    n, d = size(rng, 5, 7), size(rng, 3, 4)
    X = rng.uniform(0.1, 0.9, (n, d))
    yield Input("entries below 1", X, factor(rng, n, 2) / 2, factor(rng, d, 2) / 2)


KL_NMF_UPDATE = Exercise(
    solutions.kl_nmf_update,
    returns=("Z", "W"),
    section=section("Multiplicative updates", 9),
    criteria=(Criterion("new Z", forgives_exceptions=True), Criterion("new W")),
    inputs=update_inputs,
    rules=lambda _, Z, W: {"new Z": [Close("Z", Z)], "new W": [Close("W", W)]},
)


@KL_NMF_UPDATE.new_edition
def integer_factors(rng: Generator) -> Iterator[Input]:
    n, d = size(rng, 5, 7), size(rng, 3, 4)
    Z, W = rng.integers(1, 4, (n, 2)), rng.integers(1, 4, (d, 2))
    yield Input("factors of integers", 5 * word_counts(rng, n, d), Z, W, criterion="new Z")


def step(ratio: Matrix, Z: Matrix, W: Matrix) -> Matrix:
    return Z * (ratio @ W) / W.sum(axis=0)


@KL_NMF_UPDATE.mistake("W from the old Z", "Your Z is right, but the step for W uses the old Z.")
def update_simultaneous(X: Matrix, Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    ratio = X / (Z @ W.T)
    return step(ratio, Z, W), step(ratio.T, W, Z)


@KL_NMF_UPDATE.mistake(
    "a stale ratio", "The model ZWᵀ changes when Z does. Compute the ratio afresh before W's step."
)
def update_stale_ratio(X: Matrix, Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    ratio = X / (Z @ W.T)
    Z = step(ratio, Z, W)
    return Z, step(ratio.T, W, Z)


@KL_NMF_UPDATE.mistake("W first", "You update W first. The order matters: begin with Z.")
def update_w_first(X: Matrix, Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    return solutions.kl_nmf_update(X.T, W, Z)[::-1]


@KL_NMF_UPDATE.mistake(
    "no denominator", "Your multiplier is a weighted sum of the ratios. It should be their average."
)
def update_undivided(X: Matrix, Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    Z = Z * (X / (Z @ W.T) @ W)
    return Z, W * ((X / (Z @ W.T)).T @ Z)


@KL_NMF_UPDATE.mistake(
    "the step for squared error", "This is the step of assignment 7, which lowers another loss."
)
def update_squared_error(X: Matrix, Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    return solutions.nmf_update(X, Z, W)


@all_whole_numbers(KL_NMF_UPDATE, "Z")
def update_in_integers(X: Matrix, Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    new_Z, new_W = solutions.kl_nmf_update(X, Z, W)
    return new_Z.astype(Z.dtype), new_W.astype(W.dtype)

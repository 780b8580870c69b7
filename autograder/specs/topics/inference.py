"""Variational inference for one document."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.nonnegative_draws import distributions
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.integers import all_whole_numbers
from labkit.checking.recording import Criterion
from labkit.special import digamma
from solutions.arrays import Matrix, Vector

FEW, MANY = "a few updates", "many updates"


def infer_inputs(rng: Generator) -> Iterator[Input]:
    def document(k: int, d: int, most: int, least_alpha: float) -> tuple[Vector, Vector, Matrix]:
        counts = rng.permutation([0, most, *rng.integers(1, most, d - 2)])
        alpha = least_alpha * rng.permutation(np.linspace(1, 3, k)) * rng.uniform(1, 1.2, k)
        return counts, alpha, distributions(rng, k, d)

    yield Input("a short document, 1 update", *document(3, size(rng, 5, 7), 3, 0.2), 1)
    yield Input("k = d, 2 updates", *document(4, 4, 6, 0.4), 2)
    counts, alpha, beta = document(2, size(rng, 8, 11), 9, 0.6)
    yield Input("counts as floats, 5 updates", 1.0 * counts, alpha, beta, 5)
    # With alpha above 1/2, many updates do not magnify rounding.
    converging = document(3, size(rng, 6, 8), 15, 0.7)
    yield Input("many updates", *converging, size(rng, 81, 89), criterion=MANY)
    # Topics that are much alike converge slowly, so that even the last update counts.
    counts, alpha, beta = document(3, size(rng, 6, 8), 60, 0.7)
    alike = 0.2 * beta + 0.8 * beta.mean(axis=0)
    label = "similar topics, many updates"
    yield Input(label, counts, alpha, alike, size(rng, 121, 139), criterion=MANY)
    # The first updates move gamma by under 1e-6, which trips a rule for stopping early. Then the
    # topic with the slight lead takes the whole document, and any rounding on the way is forgotten.
    # A smaller lead could be lost in float32.
    counts = rng.permutation([1, 2, *[0] * size(rng, 1, 2)])
    alpha = rng.uniform(0.08, 0.12) + rng.permutation([0, 7e-7])
    twins = np.tile(distributions(rng, 1, len(counts)), (2, 1))
    label = "two equal topics, where the updates start slowly"
    yield Input(label, counts, alpha, twins, size(rng, 91, 99), criterion=MANY)


LDA_INFER = Exercise(
    solutions.lda_infer,
    returns=["gamma"],
    section=section("Variational inference", 9),
    criteria=(Criterion(FEW, 3), Criterion(MANY, needs=FEW)),
    inputs=infer_inputs,
)


@LDA_INFER.new_edition
def integer_prior(rng: Generator) -> Iterator[Input]:
    counts = rng.integers(1, 6, size(rng, 5, 7))
    yield Input(
        "alpha as integers", counts, rng.permutation(3) + 1, distributions(rng, 3, len(counts)), 2
    )


def shared_out(counts: Vector, weights: Vector, beta: Matrix) -> Vector:
    return weights * (beta @ (counts / (weights @ beta)))


def expected_words(counts: Vector, gamma: Vector, beta: Matrix) -> Vector:
    return shared_out(counts, np.exp(digamma(gamma)), beta)


def repeated(
    counts: Vector,
    alpha: Vector,
    n_iter: int,
    update: Callable[[Vector], Vector],
    start: Vector | None = None,
) -> Vector:
    gamma = alpha + counts.sum() / len(alpha) if start is None else start
    for _ in range(n_iter):
        gamma = update(gamma)
    return gamma


@LDA_INFER.mistake(
    "no digamma",
    "You weigh each topic by gamma itself. The weight is exp(digamma(gamma)), a little less. "
    "Import digamma from labkit.special.",
)
def infer_by_gamma(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return repeated(counts, alpha, n_iter, lambda gamma: alpha + shared_out(counts, gamma, beta))


@LDA_INFER.mistake(
    "the prior left out",
    "Your gamma holds the expected counts alone. Each update adds them to alpha.",
)
def infer_without_prior(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return repeated(counts, alpha, n_iter, lambda gamma: expected_words(counts, gamma, beta))


@LDA_INFER.mistake(
    "gamma accumulated",
    "You add each update's counts to the last gamma. Each update begins again from alpha.",
)
def infer_accumulated(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return repeated(
        counts, alpha, n_iter, lambda gamma: gamma + expected_words(counts, gamma, beta)
    )


@LDA_INFER.mistake(
    "counts ignored",
    "You count each distinct word once. A word that occurs five times should count five times.",
)
def infer_presence(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return repeated(
        counts, alpha, n_iter, lambda gamma: alpha + expected_words(np.sign(counts), gamma, beta)
    )


@LDA_INFER.mistake("one update too few", "You stop one update early. The start is not an update.")
def infer_short(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return solutions.lda_infer(counts, alpha, beta, n_iter - 1)


@LDA_INFER.mistake(
    "stopping early",
    "Do you stop once gamma changes little? Small changes can grow, so make all n_iter updates.",
)
def infer_stops_early(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    def update(gamma: Vector) -> Vector:
        new = alpha + expected_words(counts, gamma, beta)
        return gamma if np.abs(new - gamma).max() < 1e-6 else new

    return repeated(counts, alpha, n_iter, update)


@LDA_INFER.mistake("gamma normalised", "You return proportions. Return gamma itself.")
def infer_normalised(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    gamma = solutions.lda_infer(counts, alpha, beta, n_iter)
    return gamma / gamma.sum()


@LDA_INFER.mistake("one update too many", "You make one update more than n_iter.")
def infer_long(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return solutions.lda_infer(counts, alpha, beta, n_iter + 1)


@LDA_INFER.mistake(
    "no exponential",
    "You weigh each topic by digamma(gamma), which can be negative. Take its exponential.",
)
def infer_by_digamma(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return repeated(
        counts, alpha, n_iter, lambda gamma: alpha + shared_out(counts, digamma(gamma), beta)
    )


def from_start(start: Vector, counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return repeated(
        counts, alpha, n_iter, lambda gamma: alpha + expected_words(counts, gamma, beta), start
    )


other_start = LDA_INFER.mistake(
    "another start",
    "Your updates look right, but they set out from another gamma. The start is alpha plus an "
    "equal fraction of the document's words for each of the k topics.",
)


@other_start
def infer_from_alpha(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return from_start(alpha, counts, alpha, beta, n_iter)


@other_start
def infer_from_ones(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return from_start(np.ones(len(alpha)), counts, alpha, beta, n_iter)


@other_start
def infer_from_mean_count(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return from_start(alpha + counts.mean(), counts, alpha, beta, n_iter)


@all_whole_numbers(LDA_INFER, "gamma")
def infer_in_integers(counts: Vector, alpha: Vector, beta: Matrix, n_iter: int) -> Vector:
    return solutions.lda_infer(counts, alpha, beta, n_iter).astype(alpha.dtype)

"""Specs of explained variance and the choice of k."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import cloud, size, spectrum
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.integers import INTEGERS, centred_and_cut, cut_to_integers, whole
from autograder.specs.pca.fitting import CENTRING, centred
from labkit.checking.recording import Criterion
from solutions.arrays import Matrix, Vector


def ratio_inputs(rng: Generator) -> Iterator[Input]:
    yield Input("tall data", cloud(rng, size(rng, 25, 40), size(rng, 5, 7)))
    yield Input("tall data of low rank", cloud(rng, size(rng, 15, 20), 6, spectrum(rng, 3)))
    yield Input("wide data", cloud(rng, size(rng, 4, 6), size(rng, 9, 12)), criterion="wide data")


EXPLAINED_VARIANCE_RATIO = Exercise(
    solutions.explained_variance_ratio,
    returns=["result"],
    section=section("Explained variance", 3),
    criteria=(Criterion("tall data", 3), Criterion("wide data", needs="tall data")),
    inputs=ratio_inputs,
)


def shares(values: Vector) -> Vector:
    return values / values.sum()


def singular_values(A: Matrix) -> Vector:
    return np.linalg.svd(A, compute_uv=False)


@EXPLAINED_VARIANCE_RATIO.mistake(
    "no centring", "It is what you get from X without centring.", CENTRING
)
def ratio_uncentred(X: Matrix) -> Vector:
    return shares(singular_values(X) ** 2)


@EXPLAINED_VARIANCE_RATIO.mistake(
    "singular values not squared",
    "These are shares of the singular values, which measure spread as a length, not a variance.",
)
def ratio_unsquared(X: Matrix) -> Vector:
    return shares(singular_values(centred(X)))


@EXPLAINED_VARIANCE_RATIO.mistake(
    "ascending order", "The values are right, but the smallest comes first."
)
def ratio_ascending(X: Matrix) -> Vector:
    return solutions.explained_variance_ratio(X)[::-1]


@EXPLAINED_VARIANCE_RATIO.mistake(
    "running totals", "These are running totals. Give each component's own share."
)
def ratio_cumulative(X: Matrix) -> Vector:
    return np.cumsum(solutions.explained_variance_ratio(X))


@EXPLAINED_VARIANCE_RATIO.mistake(
    "variance of the columns",
    "These are the shares of the original columns, not of the principal components.",
)
def ratio_of_columns(X: Matrix) -> Vector:
    return shares(np.sort(X.var(axis=0))[::-1])


@EXPLAINED_VARIANCE_RATIO.mistake(
    "d values for wide data", "A d×d covariance has d eigenvalues, but only min(n, d) are wanted."
)
def ratio_all_eigenvalues(X: Matrix) -> Vector:
    return shares(np.linalg.eigvalsh(np.cov(X.T))[::-1])


def choose_inputs(rng: Generator) -> Iterator[Input]:
    count = size(rng, 7, 10)
    # Multiples of a power of two add up without rounding, so "exactly" means the same to everyone.
    ratios = np.floor(shares(spectrum(rng, count)) * 2**16) / 2**16
    ratios[0] += 1 - ratios.sum()
    totals = np.cumsum(ratios)
    for k in (size(rng, 2, 3), size(rng, 4, count - 1), 1, count):
        yield Input("a fraction between two totals", ratios, totals[k - 1] - ratios[k - 1] / 2)
    for total in rng.choice(totals[:-1], 2, replace=False):
        yield Input("a fraction just above a total", ratios, total + 2.0**-14)
    exact = "reaching it exactly"
    for k in (size(rng, 2, count - 1), 1, count):
        yield Input("a fraction that is reached exactly", ratios, totals[k - 1], criterion=exact)


CHOOSE_K = Exercise(
    solutions.choose_k,
    returns=["k"],
    section=section("Choosing k", 3),
    criteria=(Criterion("smallest k", 3), Criterion("reaching it exactly", needs="smallest k")),
    inputs=choose_inputs,
)


@CHOOSE_K.mistake(
    "an index for a count",
    "Your k is one too small. Do you return a position, which starts at 0, or settle for a total "
    "that is still below the fraction?",
)
def choose_index(ratios: Vector, fraction: float) -> int:
    return solutions.choose_k(ratios, fraction) - 1


@CHOOSE_K.mistake(
    "> for ≥",
    "When a total equals the fraction, your k is one too large. Is your comparison strict, or do "
    "you round the totals?",
)
def choose_strictly_more(ratios: Vector, fraction: float) -> int:
    return int(np.sum(np.cumsum(ratios) <= fraction)) + 1


@EXPLAINED_VARIANCE_RATIO.new_edition
def integer_ratio_inputs(rng: Generator) -> Iterator[Input]:
    yield Input(INTEGERS, whole(cloud(rng, size(rng, 9, 13), size(rng, 5, 6))))


@cut_to_integers(EXPLAINED_VARIANCE_RATIO, "result")
def ratio_cut(X: Matrix) -> Vector:
    return shares(singular_values(centred_and_cut(X)) ** 2)


@CHOOSE_K.new_edition
def short_total_inputs(rng: Generator) -> Iterator[Input]:
    for count in (size(rng, 3, 5), size(rng, 6, 9)):
        ratios = np.floor(shares(spectrum(rng, count)) * 2**16) / 2**16
        # Every order of adding gives exactly this total, two rounding steps below 1.
        ratios[0] += 1 - ratios.sum() - 2.0**-52
        label = "a fraction of 1, and a total that rounds to just below it"
        yield Input(label, ratios, 1.0, criterion="reaching it exactly")


total_below_one = CHOOSE_K.mistake(
    "a total just below 1",
    "Your k is wrong when rounding leaves the last total just below a fraction of 1. What does "
    "your code return when no total reaches the fraction?",
)


@total_below_one
def choose_past_the_end(ratios: Vector, fraction: float) -> int:
    return int(np.searchsorted(np.cumsum(ratios), fraction)) + 1


@total_below_one
def choose_first_of_none(ratios: Vector, fraction: float) -> int:
    return int(np.argmax(np.cumsum(ratios) >= fraction)) + 1

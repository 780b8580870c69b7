"""`sharpen_topics`: a second PLSA model with the same word probabilities."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.nonnegative_draws import distributions
from autograder.exercises.rules import Breaks
from autograder.exercises.spec import Exercise, Input, Likeness, section
from labkit.checking.properties.topics import (
    ProbabilitiesNotNegative,
    ProbabilitiesSumToOne,
    SameWordProbabilities,
    ZeroInEveryTopic,
)
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from solutions.arrays import Matrix
from solutions.topics import normalize_rows

TWO, INDEPENDENT, DEPENDENT = "two topics", "more topics", "dependent topics"
THETA, BETA = "new_theta", "new_beta"


def mixtures(rng: Generator, k: int) -> Matrix:
    """Return a few mixed documents, and a pure one for each topic, which leaves no slack."""
    return rng.permutation(np.vstack([np.eye(k), distributions(rng, size(rng, 2, 4), k)]))


def independent_topics(rng: Generator, k: int, d: int) -> Matrix:
    return rng.permutation(0.4 * np.eye(k, d) + 0.6 * distributions(rng, k, d), axis=1)


def polygon_of_topics(rng: Generator, k: int, d: int) -> Matrix:
    """Return k topics at the corners of a convex polygon, so that their rank is 3."""
    corners, words = (2 * np.pi * (np.arange(m) + rng.uniform(0, 0.3, m)) / m for m in (k, d))
    waves = 1 + 0.8 * np.cos(corners[:, None] - words)
    return normalize_rows(waves * rng.uniform(0.7, 1.3, d))


def sharpen_inputs(rng: Generator) -> Iterator[Input]:
    for d in (3, size(rng, 5, 8)):
        yield Input(f"two topics, {d} words", mixtures(rng, 2), independent_topics(rng, 2, d))
    for k, d in [(3, size(rng, 5, 8)), (4, 4), (5, size(rng, 9, 12))]:
        model = mixtures(rng, k), independent_topics(rng, k, d)
        yield Input(f"{k} topics, {d} words", *model, criterion=INDEPENDENT)
    model = distributions(rng, 2, 3), independent_topics(rng, 3, size(rng, 5, 8))
    yield Input("fewer documents than topics", *model, criterion=INDEPENDENT)
    for k in (4, 6):
        model = mixtures(rng, k), polygon_of_topics(rng, k, size(rng, 8, 10))
        yield Input(f"{k} topics of rank 3", *model, criterion=DEPENDENT)


def conditions(given: Input) -> dict[str, Rule]:
    theta, beta = given.arguments
    return {
        "beta's signs": ProbabilitiesNotNegative(BETA),
        "beta's sums": ProbabilitiesSumToOne(BETA),
        "theta's signs": ProbabilitiesNotNegative(THETA),
        "theta's sums": ProbabilitiesSumToOne(THETA),
        "product": SameWordProbabilities(THETA, BETA, theta @ beta),
        "zeros": ZeroInEveryTopic(BETA),
    }


def fails(broken: str, *kept: str) -> Likeness:
    def likeness(given: Input, *_: Matrix) -> list[Rule]:
        rules = conditions(given)
        return [*(rules[name] for name in kept), Breaks.of(rules[broken])]

    return likeness


SHARPEN_TOPICS = Exercise(
    solutions.sharpen_topics,
    returns=(THETA, BETA),
    section=section("Documents as mixtures of topics", 9),
    criteria=(
        Criterion(TWO),
        Criterion(INDEPENDENT, 2, needs=TWO),
        Criterion(DEPENDENT, needs=INDEPENDENT),
    ),
    inputs=sharpen_inputs,
    rules=lambda given, *_: list(conditions(given).values()),
    constructs=lambda given: [matrix.shape for matrix in given.arguments],
)


@SHARPEN_TOPICS.mistake(
    "a topic without a zero",
    "Your model has the right word probabilities, but one of its topics can still produce every "
    "word. Each topic needs a zero, and each may need a change of another size.",
    likeness=fails("zeros", "product", "theta's signs"),
)
def sharpen_nothing(theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    return theta, beta


@SHARPEN_TOPICS.mistake(
    "word probabilities changed",
    "Your topics have zeros, but your documents' word probabilities have changed. Can each old "
    "topic be written as a mixture of your new ones, and does your new_theta use that mixture?",
    likeness=fails("product", "zeros", "beta's sums", "beta's signs", "theta's signs"),
)
def sharpen_by_deleting(theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    return theta, normalize_rows(beta * (beta > beta.min(axis=1, keepdims=True)))


negative_mixture = SHARPEN_TOPICS.mistake(
    "a negative proportion",
    "Your new_theta has a negative entry. Either a document is not a mixture of your new topics, "
    "or it is one, but the equations have many solutions and your solver chose another.",
    likeness=fails("theta's signs", "beta's signs", "theta's sums"),
)


@negative_mixture
def sharpen_by_solving(theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    _, new = solutions.sharpen_topics(theta, beta)
    return theta @ beta @ np.linalg.pinv(new, 1e-10), new


@negative_mixture
def sharpen_inwards(theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    return 2 * theta - 1 / len(beta), (beta + beta.mean(axis=0)) / 2


@SHARPEN_TOPICS.mistake(
    "a negative word probability",
    "A topic of yours has a negative entry. If you move a topic, stop when the first of its "
    "entries reaches 0.",
    likeness=fails("beta's signs", "beta's sums", "theta's sums"),
)
def sharpen_too_far(theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    return (theta + 19 / len(beta)) / 20, 20 * beta - 19 * beta.mean(axis=0)


@SHARPEN_TOPICS.mistake(
    "topics not normalised",
    "Your product is right, but your topics do not sum to 1. Rescale them without changing it.",
    section=section("PLSA is NMF with the KL divergence", 9),
    likeness=fails("beta's sums", "product", "beta's signs"),
)
def sharpen_unscaled(theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    new_theta, new_beta = solutions.sharpen_topics(theta, beta)
    return 2 * new_theta, new_beta / 2

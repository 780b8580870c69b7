"""`fit_topics`, judged by its perplexity beside that of `solutions.fit_plsa`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.nonnegative_draws import distributions, word_counts
from autograder.exercises.rules import Breaks
from autograder.exercises.spec import Exercise, Input, section
from labkit.checking.properties.topics import (
    LowPerplexity,
    ProbabilitiesNotNegative,
    ProbabilitiesSumToOne,
    TopicsAllEqual,
    likelihood_per_word,
)
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from solutions.arrays import Matrix
from solutions.topics import normalize_rows

EASY, HARD = "one good optimum", "poor local optima"
EXCESS = 0.01


def in_random_order(rng: Generator, X: Matrix) -> Matrix:
    return rng.permutation(rng.permutation(X), axis=1)


def two_subjects(rng: Generator, n: int, d: int) -> Matrix:
    """Return the counts of documents that mix two overlapping topics, and differ in length."""
    beta = 0.6 * np.eye(2, d) + 0.4 * distributions(rng, 2, d)
    first = np.linspace(0, 1, n)
    lengths = rng.permutation(np.geomspace(40, 400, n))
    expected = lengths[:, None] * np.column_stack([first, 1 - first]) @ beta
    return in_random_order(rng, np.ceil(expected * rng.uniform(0.8, 1.2, (n, d))).astype(int))


def divided_subjects(rng: Generator, k: int, overlap: float) -> Matrix:
    """Return the counts of k subjects with no word in common, each with two kinds of document.

    The best model has a topic for each subject. In a local optimum, one subject has two topics and
    two others have only one between them. The less the two kinds `overlap`, the commoner that is.
    """
    pattern = np.kron(np.eye(k), [[1, overlap], [overlap, 1]])
    expected = size(rng, 150, 300) * pattern * rng.uniform(0.97, 1.03, pattern.shape)
    return in_random_order(rng, np.rint(expected).astype(int))


def fit_inputs(rng: Generator) -> Iterator[Input]:
    yield Input("two topics, tall counts", two_subjects(rng, size(rng, 7, 9), 5), 2)
    yield Input("wide counts as floats", 1.0 * two_subjects(rng, 4, size(rng, 6, 8)), 2)
    counts = word_counts(rng, size(rng, 4, 5), 6)
    counts[0, 0] += 4 * counts.sum()  # A fit that weighs all documents alike is then far off.
    yield Input("k = 1, with one long document", counts, 1)
    yield Input("an unused word", np.pad(two_subjects(rng, 5, 5), ((0, 0), (1, 0))), 2)
    # About one random start in three reaches the best model of each of these.
    for k, overlap in [(3, 0.1), (3, 0.1), (4, 0.15), (4, 0.15), (4, 0.15), (5, 0.18), (5, 0.18)]:
        label = f"{k} subjects with no word in common"
        yield Input(label, divided_subjects(rng, k, overlap), k, criterion=HARD)


def is_model() -> list[Rule]:
    kinds = ProbabilitiesNotNegative, ProbabilitiesSumToOne
    return [kind(name) for name in ("theta", "beta") for kind in kinds]


def fit_rules(given: Input, *_: Matrix) -> list[Rule]:
    X, k = given.arguments
    theta, beta, _losses = solutions.fit_plsa(X, k)
    target = float(np.exp(-likelihood_per_word(X, theta @ beta)))
    return [*is_model(), LowPerplexity("theta", "beta", X, target, EXCESS)]


FIT_TOPICS = Exercise(
    solutions.fit_topics,
    returns=("theta", "beta"),
    section=section("The topics of an encyclopedia", 9),
    criteria=(Criterion(EASY), Criterion(HARD, 2, needs=EASY)),
    inputs=fit_inputs,
    rules=fit_rules,
)


def from_one_start(X: Matrix, k: int, steps: int) -> tuple[Matrix, Matrix]:
    rng = np.random.default_rng(0)
    theta, beta = rng.dirichlet(np.ones(k), len(X)), rng.dirichlet(np.ones(X.shape[1]), k)
    for _ in range(steps):
        theta, beta = solutions.plsa_step(X, theta, beta)
    return theta, beta


poor_fit = FIT_TOPICS.mistake(
    "a poor fit",
    "You return a PLSA model, but a much better one exists. Print the log-likelihood as you go. "
    "Is it still rising when you stop? Does it end at different values from different starts, "
    "and if so, which model do you return?",
    likeness=lambda *_: [*is_model(), Breaks.of(TopicsAllEqual("beta"))],
)


@poor_fit
def fit_in_one_step(X: Matrix, k: int) -> tuple[Matrix, Matrix]:
    return from_one_start(X, k, 1)


@poor_fit
def fit_once(X: Matrix, k: int) -> tuple[Matrix, Matrix]:
    return from_one_start(X, k, 30)


@FIT_TOPICS.mistake(
    "equal topics",
    "All your topics are the same. If they start equal, with equal proportions, can a step of EM "
    "ever make them differ?",
    likeness=lambda *_: [*is_model(), TopicsAllEqual("beta")],
)
def fit_from_equal_topics(X: Matrix, k: int) -> tuple[Matrix, Matrix]:
    return np.full((len(X), k), 1 / k), normalize_rows(np.tile(X.sum(axis=0), (k, 1)))


@FIT_TOPICS.mistake(
    "zero divided by zero",
    "Your model is NaN. The probability of a word that a document does not use can become "
    "exactly 0. What do your step and your log-likelihood then compute for that entry?",
)
def fit_unguarded(X: Matrix, k: int) -> tuple[Matrix, Matrix]:
    theta, beta = from_one_start(X, k, 1)
    return theta * np.nan, beta * np.nan


@FIT_TOPICS.mistake(
    "theta not normalised",
    "Your topics are distributions, but the rows of your theta are not. Turn the factors into "
    "probabilities before you return them.",
    section=section("PLSA is NMF with the KL divergence", 9),
    likeness=lambda *_: [
        ProbabilitiesSumToOne("beta"),
        ProbabilitiesNotNegative("theta"),
        Breaks.of(ProbabilitiesSumToOne("theta")),
    ],
)
def fit_expected_counts(X: Matrix, k: int) -> tuple[Matrix, Matrix]:
    theta, beta = from_one_start(X, k, 1)
    return theta * X.sum(axis=1, keepdims=True), beta

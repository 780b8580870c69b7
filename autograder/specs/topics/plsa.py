"""A factorisation read as probabilities, and the EM step that fits them."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.nonnegative_draws import distributions, factor, shapes, word_counts
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.integers import all_whole_numbers
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.factors import HasProduct, RowsSumToOne, SameParts
from labkit.checking.rules.values import Close
from solutions.arrays import Matrix
from solutions.topics import normalize_rows


def factor_inputs(rng: Generator) -> Iterator[Input]:
    for label, n, d, k in shapes(rng):
        yield Input(label, factor(rng, n, k), factor(rng, d, k))
    Z, W = (word_counts(rng, size(rng, 5, 8), 3) / 4 for _ in range(2))
    yield Input("factors that hold zeros", Z, W)


def model_rules(_: Input, theta: Matrix, beta: Matrix) -> dict[str, list[Rule]]:
    not_parts = "The rows of your beta are not the parts of W, as probabilities."
    not_product = "Your theta @ beta is not ZWᵀ with its rows normalised."
    return {
        "beta": [RowsSumToOne("beta"), SameParts("beta", beta, not_parts, by_rows=True)],
        "theta": [RowsSumToOne("theta"), HasProduct("theta", "beta", theta @ beta, not_product)],
    }


NMF_TO_PLSA = Exercise(
    solutions.nmf_to_plsa,
    returns=("theta", "beta"),
    section=section("PLSA is NMF with the KL divergence", 9),
    criteria=(Criterion("beta"), Criterion("theta", 2, needs="beta")),
    inputs=factor_inputs,
    rules=model_rules,
)


@NMF_TO_PLSA.new_edition
def integer_factors(rng: Generator) -> Iterator[Input]:
    yield Input("factors of integers", *(word_counts(rng, size(rng, 5, 8), 3) for _ in range(2)))


@NMF_TO_PLSA.mistake(
    "each factor normalised alone",
    "You normalise Z as it came. What you divide out of a column of W has to go somewhere.",
)
def convert_separately(Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    return normalize_rows(Z), normalize_rows(W.T)


@NMF_TO_PLSA.mistake(
    "theta not normalised", "Your product is still ZWᵀ, whose rows add up to lengths, not to 1."
)
def convert_unnormalised(Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    return Z * W.sum(axis=0), normalize_rows(W.T)


@NMF_TO_PLSA.mistake(
    "Z divided too", "You divide both factors by the sums of W's columns. One must be multiplied."
)
def convert_divided(Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    return normalize_rows(Z / W.sum(axis=0)), normalize_rows(W.T)


@NMF_TO_PLSA.mistake("topics as columns", "A topic is a column of W, but a row of beta.")
def convert_untransposed(Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    theta, beta = solutions.nmf_to_plsa(Z, W)
    return theta, beta.T


@all_whole_numbers(NMF_TO_PLSA, "beta")
def convert_in_integers(Z: Matrix, W: Matrix) -> tuple[Matrix, Matrix]:
    theta, beta = solutions.nmf_to_plsa(Z, W)
    return theta.astype(Z.dtype), beta.astype(W.dtype)


def step_inputs(rng: Generator) -> Iterator[Input]:
    for label, n, d, k in shapes(rng):
        model = distributions(rng, n, k), distributions(rng, k, d)
        yield Input(f"{label}, integer counts", word_counts(rng, n, d), *model)
    n, d = size(rng, 3, 4), size(rng, 6, 8)
    model = distributions(rng, n, 2), distributions(rng, 2, d)
    yield Input("counts as floats", 1.0 * word_counts(rng, n, d), *model)


PLSA_STEP = Exercise(
    solutions.plsa_step,
    returns=("theta", "beta"),
    section=section("The EM algorithm", 9),
    criteria=(Criterion("new theta", forgives_exceptions=True), Criterion("new beta")),
    inputs=step_inputs,
    rules=lambda _, theta, beta: {
        "new theta": [RowsSumToOne("theta"), Close("theta", theta)],
        "new beta": [RowsSumToOne("beta"), Close("beta", beta)],
    },
)

two_e_steps = PLSA_STEP.mistake(
    "two E-steps",
    "One of your results is computed from the other's new value. Both come from the old model.",
)


@two_e_steps
def step_theta_first(X: Matrix, theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    theta, _ = solutions.plsa_step(X, theta, beta)
    return theta, solutions.plsa_step(X, theta, beta)[1]


@two_e_steps
def step_beta_first(X: Matrix, theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    _, beta = solutions.plsa_step(X, theta, beta)
    return solutions.plsa_step(X, theta, beta)[0], beta


@two_e_steps
def step_theta_overwritten(X: Matrix, theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    new, _ = solutions.plsa_step(X, theta, beta)
    return new, normalize_rows(beta * (new.T @ (X / (theta @ beta))))


uncounted = PLSA_STEP.mistake(
    "counts ignored", "A word that occurs five times should weigh five times as much in the M-step."
)


@uncounted
def step_presence(X: Matrix, theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    return solutions.plsa_step(np.sign(X), theta, beta)


@uncounted
def step_without_data(X: Matrix, theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    return solutions.plsa_step(np.ones(X.shape), theta, beta)


@PLSA_STEP.mistake(
    "responsibilities not normalised",
    "The responsibilities for one word in one document must add up to 1 over the topics.",
)
def step_joint(X: Matrix, theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    return solutions.plsa_step(X * (theta @ beta), theta, beta)


@PLSA_STEP.mistake(
    "counts for probabilities", "These are expected counts. The M-step has still to normalise them."
)
def step_unnormalised(X: Matrix, theta: Matrix, beta: Matrix) -> tuple[Matrix, Matrix]:
    ratio = X / (theta @ beta)
    return theta * (ratio @ beta.T), beta * (theta.T @ ratio)

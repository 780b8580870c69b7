"""`explain_away`: a model in which a third feature changes the correlation of two others."""

from collections.abc import Iterator

from numpy.random import Generator

import solutions
from autograder.exercises.rules import Breaks
from autograder.exercises.spec import Exercise, Input, section
from labkit.checking.properties.ppca import HasNoiseVariance, LacksNoiseVariance, PairHasCorrelation
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from solutions.arrays import Matrix

WEAKER, ANY = "a correlation that gets weaker", "any two correlations"


def correlation_inputs(rng: Generator) -> Iterator[Input]:
    def weak() -> float:
        return rng.uniform(0.1, 0.35)

    def strong() -> float:
        return rng.uniform(0.5, 0.85)

    yield Input("a positive correlation that gets weaker", strong(), weak())
    yield Input("a negative correlation that gets weaker", -strong(), -weak())
    yield Input("a correlation that disappears", strong(), 0.0)
    for label, before, after in [
        ("independent features that become correlated", 0.0, -strong()),
        ("from positive to negative", weak(), -strong()),
        ("from negative to positive", -strong(), weak()),
        ("a correlation that gets stronger", weak(), strong()),
        ("no change", same := -strong(), same),
        ("no correlation at all", 0.0, 0.0),
        ("the greatest fall", 0.9, -0.9),
        ("the greatest rise", -0.9, 0.9),
    ]:
        yield Input(label, before, after, criterion=ANY)


def has_correlations(before: float, after: float) -> list[Rule]:
    return [
        HasNoiseVariance("tau2"),
        PairHasCorrelation("W", before, third_known=False),
        PairHasCorrelation("W", after, third_known=True),
    ]


EXPLAIN_AWAY = Exercise(
    solutions.explain_away,
    returns=("W", "tau2"),
    section=section("A model that generates data", 11),
    criteria=(Criterion(WEAKER), Criterion(ANY, 2, needs=WEAKER)),
    inputs=correlation_inputs,
    rules=lambda given, *_: has_correlations(*given.arguments),
    constructs=lambda _: [(3, 2), ()],
)


def only_before(given: Input, *_: Matrix) -> list[Rule]:
    noise, before, after = has_correlations(*given.arguments)
    return [noise, before, Breaks.of(after)]


def only_after(given: Input, *_: Matrix) -> list[Rule]:
    noise, before, after = has_correlations(*given.arguments)
    return [noise, after, Breaks.of(before)]


def neither(given: Input, *_: Matrix) -> list[Rule]:
    noise, before, after = has_correlations(*given.arguments)
    return [noise, Breaks.of(before), Breaks.of(after)]


def swapped(given: Input, *_: Matrix) -> list[Rule]:
    before, after = given.arguments
    return has_correlations(after, before)


@EXPLAIN_AWAY.mistake(
    "only `before` is right",
    "Your first correlation is right, but the second is not. Once the third feature is known, the "
    "covariance of the other two changes, and so do both of their variances.",
    section=section("From an example back to its latent variables", 11),
    likeness=only_before,
)
def explain_nothing(before: float, after: float) -> tuple[Matrix, float]:
    return solutions.explain_away(before, before)


@EXPLAIN_AWAY.mistake(
    "only `after` is right",
    "Your second correlation is right, but the first is not. Can your third feature both raise "
    "and lower a correlation? And do the variances in your formula include everything that you "
    "add to the two features?",
    likeness=only_after,
)
def explain_from_the_start(before: float, after: float) -> tuple[Matrix, float]:
    return solutions.explain_away(after, after)


@EXPLAIN_AWAY.mistake(
    "`before` and `after` swapped",
    "Your model has the two correlations in the other order. `after` is the one that holds when "
    "the third feature is known.",
    likeness=swapped,
)
def explain_backwards(before: float, after: float) -> tuple[Matrix, float]:
    return solutions.explain_away(after, before)


@EXPLAIN_AWAY.mistake(
    "neither correlation is right",
    "Neither correlation is right. Print your model's covariance matrix, WWᵀ + tau2 I. Is it the "
    "one that you wanted? Remember that tau2 is a variance, and is added to every eigenvalue.",
    likeness=neither,
)
def explain_with_extra_noise(before: float, after: float) -> tuple[Matrix, float]:
    W, tau2 = solutions.explain_away(before, after)
    return W, 2 * tau2


@EXPLAIN_AWAY.mistake(
    "no noise",
    "Your model needs a noise variance that is clearly above 0. The least eigenvalue of its "
    "covariance matrix is tau2, so that matrix must be positive definite.",
    likeness=lambda *_: [LacksNoiseVariance("tau2")],
)
def explain_without_noise(before: float, after: float) -> tuple[Matrix, float]:
    return solutions.explain_away(before, after)[0], 0.0

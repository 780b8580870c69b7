"""The spec of `stuck_start`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.spec import Exercise, Input
from autograder.specs.clustering.steps import LLOYD
from autograder.specs.conditions import first_failure
from labkit.checking.properties.clustering import (
    LloydCannotMove,
    NoEmptyCluster,
    NoTiedExample,
    PositiveObjective,
    WorseByFactor,
)
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from solutions.arrays import Matrix

Example = tuple[Matrix, Matrix, Matrix]
OUTPUTS = ("X", "M_stuck", "M_better")
MODERATE, ANY = "factors up to 100", "any factor"


def factor_inputs(rng: Generator) -> Iterator[Input]:
    yield Input("a factor below 2", rng.uniform(1.1, 1.9))
    yield Input("the factor 1", 1.0)
    yield Input("a factor that is a square", float(size(rng, 2, 6) ** 2))
    yield Input("a factor near 100", rng.uniform(80, 100))
    yield Input("a factor in the thousands", rng.uniform(1000, 9000), criterion=ANY)
    yield Input("the largest factor", 10_000.0, criterion=ANY)


def conditions(given: Input, *_: Matrix) -> list[Rule]:
    return [
        NoTiedExample("M_stuck"),
        NoEmptyCluster("M_stuck"),
        LloydCannotMove("M_stuck"),
        PositiveObjective("M_better"),
        WorseByFactor("M_stuck", "M_better", given.arguments[0]),
    ]


STUCK_START = Exercise(
    solutions.stuck_start,
    returns=OUTPUTS,
    section=LLOYD,
    criteria=(Criterion(MODERATE, 3), Criterion(ANY, 2, needs=MODERATE)),
    inputs=factor_inputs,
    rules=conditions,
    constructs=lambda _: [("n", "d"), ("k", "d"), ("k", "d")],
)


@STUCK_START.mistake(
    "a tie",
    "An example is equally near to two centroids of M_stuck, or almost so. Each example needs one "
    "nearest centroid. If there is no tie on paper, your data is too extreme, and rounding could "
    "hide the difference. Then bring your largest and smallest lengths closer together.",
    likeness=first_failure(conditions, NoTiedExample),
)
def stuck_by_tie(factor: float) -> Example:
    X, _, better = solutions.stuck_start(factor)
    return X, np.tile(X.mean(axis=0), (len(better), 1)), better


@STUCK_START.mistake(
    "an empty cluster",
    "A centroid of M_stuck is nearest to no example. Each one must have a cluster, "
    "even if it is of little use there.",
    likeness=first_failure(conditions, NoEmptyCluster),
)
def stuck_by_empty_cluster(factor: float) -> Example:
    X, _, better = solutions.stuck_start(factor)
    return X, X.mean(axis=0) + 10 * np.ptp(X) * np.arange(len(better))[:, None], better


@STUCK_START.mistake(
    "a start that moves",
    "Your M_stuck is a start that Lloyd's algorithm changes. "
    "Each centroid must be the mean of the examples that are nearest to it.",
    likeness=first_failure(conditions, LloydCannotMove),
)
def stuck_off_the_means(factor: float) -> Example:
    X, stuck, better = solutions.stuck_start(factor)
    return X, stuck + 0.1, better


@STUCK_START.mistake(
    "a perfect clustering",
    "Every example lies on a centroid of M_better, so the ratio has no value. "
    "Keep that objective small, but above 0.",
    likeness=first_failure(conditions, PositiveObjective),
)
def stuck_beside_zero(factor: float) -> Example:
    _, _, better = solutions.stuck_start(factor)
    return better, better, better


@STUCK_START.mistake(
    "too small a ratio",
    "Your M_stuck is stuck, but its objective is not more than `factor` times that of M_better. "
    "Equal is not enough. Which length in your example could grow with `factor`?",
    likeness=first_failure(conditions, WorseByFactor),
)
def stuck_by_a_fixed_ratio(factor: float) -> Example:
    return solutions.stuck_start(1)

"""`misleading_counts`: two documents that are alike, until LSI makes them opposites."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.conditions import first_failure
from labkit.checking.properties.text import (
    FirstRowsAreAlike,
    FirstScoresAreVisible,
    FirstScoresDisagree,
    HasGapAfter,
    IsTableOfCounts,
)
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from solutions.arrays import Matrix

UNRELATED, OPPOSITE = "a positive limit", "a negative limit"


def inputs(rng: Generator) -> Iterator[Input]:
    for k, limit, criterion in [
        (2, rng.uniform(0.3, 0.5), UNRELATED),
        (3, rng.uniform(0.1, 0.3), UNRELATED),
        (size(rng, 4, 8), rng.uniform(0.05, 0.1), UNRELATED),
        (2, -0.95, OPPOSITE),
        (size(rng, 3, 7), rng.uniform(-0.7, -0.3), OPPOSITE),
        (8, rng.uniform(-0.95, -0.9), OPPOSITE),
    ]:
        yield Input(f"k = {k} and {criterion}", k, limit, criterion=criterion)


def conditions(given: Input) -> list[Rule]:
    k, limit = given.arguments
    return [
        IsTableOfCounts("table"),
        FirstRowsAreAlike("table"),
        HasGapAfter("table", k),
        FirstScoresAreVisible("table", k),
        FirstScoresDisagree("table", k, limit),
    ]


MISLEADING_COUNTS = Exercise(
    solutions.misleading_counts,
    returns=["table"],
    section=section("Latent semantic indexing", 8),
    criteria=(Criterion(UNRELATED), Criterion(OPPOSITE, needs=UNRELATED)),
    inputs=inputs,
    rules=lambda given, _: conditions(given),
    constructs=lambda _: [("n", "d")],
)


@MISLEADING_COUNTS.mistake(
    "not counts",
    "Some entry is negative, a fraction or too large. Multiplying the whole table by a number "
    "changes no cosine, and a component can have negative entries although the table has none.",
    likeness=first_failure(conditions, IsTableOfCounts),
)
def misleading_by_signs(k: int, limit: float) -> Matrix:
    table = 100 * np.eye(k + 2, k + 1, k=-1)
    table[:2, :2] = [[5, 1], [5, -1]]
    return table


@MISLEADING_COUNTS.mistake(
    "documents that are not alike",
    "Rows 0 and 1 must be alike before LSI. Each needs some words, and most of the length of both "
    "must come from the same words.",
    likeness=first_failure(conditions, FirstRowsAreAlike),
)
def misleading_strangers(k: int, limit: float) -> Matrix:
    return np.eye(k)


@MISLEADING_COUNTS.mistake(
    "no spectral gap",
    "Your table does not have exactly k components that are clearly stronger than the rest. "
    "How can you add one strong component without disturbing the others?",
    likeness=first_failure(conditions, HasGapAfter),
)
def misleading_tie(k: int, limit: float) -> Matrix:
    return solutions.misleading_counts(k + 3, limit)[:, [0, *range(3, k + 5)]]


@MISLEADING_COUNTS.mistake(
    "scores that vanish",
    "LSI keeps almost nothing of row 0 or of row 1, so its scores have no reliable direction. "
    "Each of the two needs a word that the strong components use.",
    likeness=first_failure(conditions, FirstScoresAreVisible),
)
def misleading_invisible(k: int, limit: float) -> Matrix:
    table = 100 * np.eye(k + 2, k + 1, k=-1)
    table[:2, 0] = 1
    return table


too_alike = MISLEADING_COUNTS.mistake(
    "scores that are too alike",
    "Every other condition holds, but the cosine between the scores is too high. LSI must discard "
    "what the two rows have in common. For a cosine below 0, it must also keep a component that "
    "has both signs.",
    likeness=first_failure(conditions, FirstScoresDisagree),
)


@too_alike
def misleading_copies(k: int, limit: float) -> Matrix:
    return np.eye(k)[[0, *range(k)]]


@too_alike
def misleading_perpendicular(k: int, limit: float) -> Matrix:
    table = misleading_invisible(k, limit)
    table[:2, :3] = [[4, 1, 0], [4, 0, 1]]
    return table

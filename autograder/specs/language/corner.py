"""A table of counts whose PMI matrix starts with any given matrix."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.spec import Exercise, Input, section
from labkit.checking.properties.language import (
    CornerHasPmi,
    CornerHasPmiUpToOffsets,
    CountsArePositive,
    TableHasRoomFor,
)
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.random_starts import Breaks
from solutions.arrays import Matrix

SMALL, LARGE = "entries from −1 to 1", "entries from −10 to 10"


def inputs(rng: Generator) -> Iterator[Input]:
    yield Input("a 2×2 matrix", rng.uniform(-1, 1, (2, 2)))
    yield Input("a wide matrix", rng.uniform(-1, 1, (3, size(rng, 4, 8))))
    yield Input("a tall matrix of positive entries", rng.uniform(0.2, 1, (size(rng, 5, 9), 3)))
    lone = rng.uniform(-10, 0, (size(rng, 4, 6), 7))
    lone[1, 2] = 10
    large = {
        "a single entry": rng.uniform(2, 10, (1, 1)),
        "large entries of both signs": rng.uniform(-10, 10, (size(rng, 15, 20), 20)),
        "entries near 10": rng.uniform(9, 10, (2, size(rng, 15, 20))),
        "entries near −10": rng.uniform(-10, -9, (size(rng, 15, 20), 3)),
        "one entry far above the others": lone,
    }
    for label, M in large.items():
        yield Input(label, M, criterion=LARGE)


def rules(given: Input, *_: Matrix) -> list[Rule]:
    (M,) = given.arguments
    return [
        TableHasRoomFor("table", *M.shape),
        CountsArePositive("table"),
        CornerHasPmi("table", M),
    ]


def not_positive(given: Input, _: Matrix) -> list[Rule]:
    room, positive, _corner = rules(given)
    return [room, Breaks.of(positive)]


def off_by_offsets(given: Input, _: Matrix) -> list[Rule]:
    return [*rules(given)[:2], CornerHasPmiUpToOffsets("table", given.arguments[0])]


def off_by_more(given: Input, table: Matrix) -> list[Rule]:
    room, positive, pattern = off_by_offsets(given, table)
    return [room, positive, Breaks.of(pattern)]


COUNTS_WITH_PMI = Exercise(
    solutions.counts_with_pmi,
    returns=["table"],
    section=section("Pointwise mutual information", 13),
    criteria=(Criterion(SMALL, 2), Criterion(LARGE, needs=SMALL)),
    inputs=inputs,
    rules=rules,
    constructs=lambda given: [("rows", "columns")],
)

wrong_totals = COUNTS_WITH_PMI.mistake(
    "wrong totals",
    "Your PMI differs from M only by a constant for each row and one for each column. So the "
    "corner can stay, but the totals of the whole table do not fit it. Which counts are free?",
    likeness=off_by_offsets,
)


@wrong_totals
def counts_as_ratios(M: Matrix) -> Matrix:
    return np.exp(M)


@COUNTS_WITH_PMI.mistake(
    "counts not positive",
    "Every count must be above 0. If yours is what remains of a total, then the other counts "
    "use up that total. How rare must the words of M be, when M has large entries?",
    likeness=not_positive,
)
def counts_with_fixed_totals(M: Matrix) -> Matrix:
    table = np.pad(np.exp(M) / 100, (0, 1))
    table[:-1, -1], table[-1, :-1] = 1 - table.sum(axis=1)[:-1], 1 - table.sum(axis=0)[:-1]
    table[-1, -1] = 100 - table.sum()
    return table


@COUNTS_WITH_PMI.mistake(
    "wrong corner",
    "No totals can give your corner the PMI M. Solve the definition of PMI for the count, and "
    "remember that its logarithm is the natural one.",
    likeness=off_by_more,
)
def counts_in_base_two(M: Matrix) -> Matrix:
    return solutions.counts_with_pmi(M * np.log(2))

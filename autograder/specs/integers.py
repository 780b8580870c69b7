"""Arrays of integers, which cut every result that is stored in them to a whole number."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.exercises.spec import Exercise, Input
from labkit.checking.properties.topics import TruncatedEntries
from labkit.checking.rules.base import Rule
from labkit.checking.rules.random_starts import Breaks
from labkit.checking.rules.values import Close
from solutions.arrays import Matrix

INTEGERS = "an array of integers"


def whole(A: Matrix) -> Matrix:
    """Return integers, large enough that rounding leaves the spectral gaps of A clear."""
    return np.rint(20 * A).astype(np.int64)


def centred_and_cut(X: Matrix) -> Matrix:
    return (X - X.mean(axis=0)).astype(X.dtype)


def cut_to_integers(
    exercise: Exercise, output: str, rule: Callable[[str, Any], Rule] = Close
) -> Callable[..., Any]:
    """Declare the mistake. Where the cut comes varies, so any result that breaks `rule` counts."""

    def likeness(given: Input, *_: Matrix) -> list[Rule]:
        right = exercise.reference(*given.arguments)
        if len(exercise.returns) > 1:
            right = right[exercise.returns.index(output)]
        return [Breaks.of(rule(output, right))]

    return exercise.mistake(
        "cut to whole numbers",
        "You go wrong on an array of integers. A `.copy()` or `np.zeros_like` of it holds "
        "integers too, and cuts what you store in it to whole numbers. Use `.astype(float)`.",
        likeness=likeness,
    )


def all_whole_numbers(exercise: Exercise, output: str) -> Callable[..., Any]:
    """Declare the cut where it leaves only whole numbers, so that no other fault gets its hint."""
    return exercise.mistake(
        "cut to integers",
        "Your result is cut to whole numbers. An array that is made like an integer argument, or "
        "is a copy of it, holds only integers. Convert it to float first.",
        likeness=lambda *_: [TruncatedEntries(output)],
    )

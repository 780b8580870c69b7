"""What the specs of exercises that answer True or False share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from autograder.exercises.spec import Input
from labkit.checking.rules.base import Rule
from labkit.checking.rules.choices import Decides

Claim = tuple[Any, ...]  # a label, then the arguments
Claims = Callable[[np.random.Generator], Iterable[Claim]]


def shuffled(rng: np.random.Generator, by_criterion: Mapping[str, Claims]) -> Iterator[Input]:
    """Draw each criterion's inputs, and yield them in a secret order."""
    return in_secret_order(rng, {criterion: draw(rng) for criterion, draw in by_criterion.items()})


def in_secret_order(
    rng: np.random.Generator, by_criterion: Mapping[str, Iterable[Claim]]
) -> Iterator[Input]:
    """Shuffle each criterion's inputs, so that no pattern of answers passes."""
    for criterion, drawn in by_criterion.items():
        claims = list(drawn)
        for i in rng.permutation(len(claims)):
            yield Input(*claims[i], criterion=criterion)


def decides(_: Input, answer: np.ndarray) -> list[Rule]:
    return [Decides("answer", bool(answer))]

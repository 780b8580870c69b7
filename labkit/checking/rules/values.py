"""Rules about the entries of an output."""

from dataclasses import dataclass

import numpy as np

from labkit.checking.outputs import Outputs, Wrong
from labkit.checking.rules.base import TOLERANCE, Rule


@dataclass(frozen=True)
class Close(Rule):
    """Each entry is within `tolerance` × `scale` of `expected`.

    `scale` defaults to the largest expected entry, or to 1 where all are 0. Give it where the
    result is a small difference of large numbers, or an array of them to judge entries apart.
    """

    expected: np.ndarray
    scale: float | np.ndarray | None = None
    tolerance: float = TOLERANCE

    def enforce(self, outputs: Outputs) -> None:
        self._compare(outputs[self.output])

    def _compare(self, found: np.ndarray) -> None:
        expected = np.asarray(self.expected)
        if expected.dtype == object or found.dtype == object:
            raise TypeError("Close compares numbers, not words")
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=0.0) or 1.0
        allowed = self.tolerance * (largest if self.scale is None else self.scale)
        same = (np.abs(found - expected) <= allowed) | (found == expected)
        same |= np.isnan(found) & np.isnan(expected)
        if not same.all():
            raise Wrong(f"Your {self.output} {_difference(found, expected, same)}.")


@dataclass(frozen=True)
class CloseUpToSigns(Close):
    """As `Close`, but each column (or a whole vector) may have either sign."""

    def enforce(self, outputs: Outputs) -> None:
        found = outputs[self.output]
        flipped = np.sum(found * self.expected, axis=0) < 0
        self._compare(np.where(flipped, -found, found))


@dataclass(frozen=True)
class CloseInMagnitude(Close):
    """As `Close`, but each entry may have either sign."""

    def enforce(self, outputs: Outputs) -> None:
        self._compare(np.copysign(outputs[self.output], self.expected))


@dataclass(frozen=True)
class NonNegative(Rule):
    """No entry is below zero."""

    def enforce(self, outputs: Outputs) -> None:
        if (outputs[self.output] < 0).any():
            raise Wrong(f"Your {self.output} has a negative entry.")


def _difference(found: np.ndarray, expected: np.ndarray, same: np.ndarray) -> str:
    if found.ndim == 0:
        return "is not the right value"
    factor = np.sum(found * expected) / np.sum(expected**2)
    if found.size > 2 and abs(factor) > 0 and np.allclose(found, factor * expected, atol=0):
        return "has the right shape, but every entry is off by the same factor"
    return f"has the right shape, but {np.sum(~same)} of its {same.size} entries are off"

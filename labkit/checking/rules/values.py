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
            raise Wrong(_complaint(self.output, found, expected, same))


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
            raise Wrong(f"There is a negative entry in your {self.output}.")


def _complaint(name: str, found: np.ndarray, expected: np.ndarray, same: np.ndarray) -> str:
    # A name may be singular or plural, so that of an array is never the subject.
    if found.ndim == 0:
        return f"The {name} that you return is not right."
    factor = np.sum(found * expected) / np.sum(expected**2)
    if found.size > 2 and abs(factor) > 0 and np.allclose(found, factor * expected, atol=0):
        fault = "every entry is off by the same factor"
    elif (off := np.sum(~same)) == same.size:
        fault = "every entry is off"
    else:
        fault = f"{off} of the {same.size} entries {'is' if off == 1 else 'are'} off"
    return f"The shape of your {name} is right, but {fault}."

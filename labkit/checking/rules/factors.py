"""Rules about a pair of factors, which leave the order and the scale of their parts free."""

from dataclasses import dataclass

import numpy as np

from labkit.checking.outputs import Outputs, Wrong
from labkit.checking.rules.base import TOLERANCE, Rule


@dataclass(frozen=True)
class SameParts(Rule):
    """The columns are those of `expected`, in any order. With `by_rows`, the rows are."""

    expected: np.ndarray
    complaint: str
    by_rows: bool = False

    def enforce(self, outputs: Outputs) -> None:
        found, expected = outputs[self.output], self.expected
        if not self.by_rows:
            found, expected = found.T, expected.T
        gaps = np.abs(found[:, None] - expected).max(axis=2)
        if not gaps.min(axis=0).max() <= TOLERANCE * np.abs(expected).max():
            raise Wrong(self.complaint)


@dataclass(frozen=True)
class HasProduct(Rule):
    """The output times `other` (or times its transpose) is `expected`."""

    other: str
    expected: np.ndarray
    complaint: str
    transposed: bool = False

    def enforce(self, outputs: Outputs) -> None:
        right = outputs[self.other].T if self.transposed else outputs[self.other]
        gap = np.abs(outputs[self.output] @ right - self.expected).max()
        if not gap <= TOLERANCE * np.abs(self.expected).max():
            raise Wrong(self.complaint)


@dataclass(frozen=True)
class RowsSumToOne(Rule):
    """Each row is a probability distribution."""

    def enforce(self, outputs: Outputs) -> None:
        rows = outputs[self.output]
        if (rows < 0).any():
            raise Wrong(f"Your {self.output} has a negative entry.")
        if not np.abs(rows.sum(axis=-1) - 1).max() <= TOLERANCE:
            raise Wrong(f"The rows of your {self.output} do not all sum to 1.")

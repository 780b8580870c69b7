"""A rule about some of the entries of an output."""

from dataclasses import dataclass

import numpy as np

from labkit.checking.outputs import Outputs, Wrong
from labkit.checking.rules.base import TOLERANCE, Rule


@dataclass(frozen=True)
class CloseWhere(Rule):
    """The entries marked by `where` are close to `expected`. `kind` says which ones they are."""

    expected: np.ndarray
    where: np.ndarray
    kind: str
    tolerance: float = TOLERANCE

    def enforce(self, outputs: Outputs) -> None:
        gaps = np.abs(outputs[self.output] - self.expected)[self.where]
        off = np.sum(~(gaps <= self.tolerance * np.abs(self.expected).max()))
        if off:
            raise Wrong(f"Your {self.output} is off in {off} of the {gaps.size} {self.kind}.")

"""Rules that recognise known mistakes whose exact results depend on rounding."""

from dataclasses import dataclass

import numpy as np

from labkit.checking.outputs import Outputs, Wrong
from labkit.checking.rules.base import Rule


@dataclass(frozen=True)
class NaNOnlyAt(Rule):
    """There is a NaN, and none outside `places`. Rounding decides which of them get one."""

    places: np.ndarray

    def enforce(self, outputs: Outputs) -> None:
        is_nan = np.isnan(outputs[self.output])
        if not is_nan.any() or (is_nan & ~self.places).any():
            raise Wrong(f"Your {self.output} does not have this fault.")


@dataclass(frozen=True)
class CollapsedSpan(Rule):
    """The orthonormal columns span the unit vector `kept`, but have lost the unit vector `lost`."""

    kept: np.ndarray
    lost: np.ndarray

    def enforce(self, outputs: Outputs) -> None:
        columns = outputs[self.output]
        kept, lost = (abs(1 - np.linalg.norm(u @ columns)) for u in (self.kept, self.lost))
        if not kept < 1e-9 < lost:
            raise Wrong(f"Your {self.output} does not have this fault.")

"""A rule that ties the parts of a singular value decomposition to one another."""

from dataclasses import dataclass

import numpy as np

from labkit.checking.outputs import Outputs, Wrong
from labkit.checking.rules.base import Rule


@dataclass(frozen=True)
class SignsAgree(Rule):
    """Each column points the same way as the image, under `matrix`, of that column of `partner`."""

    partner: str
    matrix: np.ndarray

    def enforce(self, outputs: Outputs) -> None:
        agreement = np.sum(outputs[self.output] * (self.matrix @ outputs[self.partner]), axis=0)
        if clashes := np.sum(~(agreement > 0)):
            raise Wrong(
                f"The signs of your {self.output} and {self.partner} clash in {clashes} of "
                f"their {len(agreement)} columns."
            )

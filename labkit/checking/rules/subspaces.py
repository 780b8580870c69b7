"""Rules about directions and spans, which leave signs, ties and the choice of basis free."""

from dataclasses import dataclass

import numpy as np

from labkit.checking.outputs import Outputs, Wrong
from labkit.checking.rules.base import TOLERANCE, Rule


@dataclass(frozen=True)
class Orthonormal(Rule):
    """The columns have length 1 and are perpendicular (in every call, if there are several)."""

    tolerance: float = TOLERANCE

    def enforce(self, outputs: Outputs) -> None:
        lengths, angles = errors_of_orthonormality(outputs[self.output])
        if not lengths <= self.tolerance:
            raise Wrong(f"The columns of your {self.output} do not all have length 1.")
        if not angles <= self.tolerance:
            raise Wrong(f"The columns of your {self.output} are not perpendicular to each other.")


def errors_of_orthonormality(columns: np.ndarray) -> tuple[float, float]:
    """Return how far the Gram matrix is from the identity: on its diagonal, and anywhere."""
    gaps = np.abs(columns.swapaxes(-1, -2) @ columns - np.eye(columns.shape[-1]))
    return gaps.diagonal(0, -1, -2).max(initial=0.0), gaps.max(initial=0.0)


@dataclass(frozen=True)
class SameSpan(Rule):
    """The columns span the same subspace as those of `basis`."""

    basis: np.ndarray
    tolerance: float = TOLERANCE

    def enforce(self, outputs: Outputs) -> None:
        found = outputs[self.output]
        gap = found @ np.linalg.pinv(found) - self.basis @ np.linalg.pinv(self.basis)
        if not np.abs(gap).max() <= self.tolerance:
            raise Wrong(f"The columns of your {self.output} span the wrong subspace.")


@dataclass(frozen=True)
class KeepsMostVariance(Rule):
    """Orthonormal columns keep `best`, the largest possible share of the trace of `spread`."""

    spread: np.ndarray
    best: float

    def enforce(self, outputs: Outputs) -> None:
        Orthonormal(self.output).enforce(outputs)
        basis = np.linalg.qr(outputs[self.output])[0]
        kept = np.sum(basis * (self.spread @ basis)) / np.trace(self.spread)
        # The share is flat at its maximum: a turn by an angle t costs only about t².
        if not kept >= self.best - 100 * TOLERANCE**2:
            digits = next((n for n in range(7) if self.best - kept > 10.0 ** -(n + 2)), 8)
            raise Wrong(
                f"Your {self.output} is orthonormal, but it keeps {kept:.{digits}%} of the "
                f"variance where the best keeps {self.best:.{digits}%}."
            )


@dataclass(frozen=True)
class Eigenvectors(Rule):
    """Column j is an eigenvector of `matrix` for `values[j]`. `otherwise` ends the complaint."""

    matrix: np.ndarray
    values: np.ndarray
    otherwise: str

    def enforce(self, outputs: Outputs) -> None:
        columns = outputs[self.output]
        gap = np.abs(self.matrix @ columns - columns * self.values).max()
        if not gap <= TOLERANCE * np.abs(self.values).max():
            raise Wrong(f"The columns of your {self.output} {self.otherwise}.")


@dataclass(frozen=True)
class MisreadEigenvectors(Rule):
    """The output comes from picking or reordering rows of a matrix of eigenvectors.

    This recognises a known mistake, whatever order and signs the solver chose: some line of the
    output has the entries of a row of `vectors`, or those of a column in another order. `vectors`
    has only the columns that are unique up to sign.
    """

    vectors: np.ndarray

    def enforce(self, outputs: Outputs) -> None:
        found, vectors = np.abs(outputs[self.output]), np.abs(self.vectors)
        lines = found.T if len(found) == len(vectors) else found
        # Equal up to rounding, by line of the output, its entry, and row and column of `vectors`.
        same = np.abs(lines[:, :, None, None] - vectors) <= TOLERANCE
        is_row = same.any(axis=1).all(axis=2)
        is_shuffled = same.any(axis=1).all(axis=1) & ~same.diagonal(0, 1, 2).all(axis=2)
        if not (is_row.any() or is_shuffled.any()):
            raise Wrong(f"Your {self.output} does not have this fault.")

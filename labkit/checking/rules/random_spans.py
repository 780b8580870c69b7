"""Rules about the spans of many random bases. They see only projectors, so the basis is free."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from labkit.checking.outputs import Outputs, Wrong
from labkit.checking.rules.base import TOLERANCE, Rule
from labkit.checking.rules.chernoff import surprise
from labkit.checking.rules.subspaces import Orthonormal, errors_of_orthonormality

# By Chernoff's bound, a fair sampler is this surprising with chance 1e-10 in any one comparison.
# A check makes a few thousand comparisons.
MAX_SURPRISE = np.log(1e10)
# In standard errors. The statistic is skewed upwards, so it falls this short with a chance below
# that of a normal one, 2e-8.
MAX_SHORTFALL = 5.5


class Flaw(str, Enum):
    """What can be wrong with random bases. Recorded checks store the values."""

    LENGTHS = "length 1"
    ANGLES = "not perpendicular"
    REPEATS = "keeps repeating"
    ON_AXES = "is always spanned by coordinate axes"
    TOWARDS_ONES = "leans towards the direction (1, 1, …, 1)"
    TOWARDS_CORNERS = "keeps too far from the coordinate axes"
    UNEVEN = "favours some directions over others"


@dataclass(frozen=True)
class VariedBases(Orthonormal):
    """Each call gives orthonormal columns, and the span is not always the same."""

    def enforce(self, outputs: Outputs) -> None:
        super().enforce(outputs)
        bases = outputs[self.output]
        if _count_spans(bases) == 1:
            raise _biased(self.output, len(bases), Flaw.REPEATS)


@dataclass(frozen=True)
class UniformSpan(Rule):
    """The spans of these orthonormal bases are spread as uniformly random ones would be.

    With P the projector and u any unit vector, uᵀPu is below `quantiles` with chances `levels`.
    """

    levels: np.ndarray
    quantiles: np.ndarray

    def enforce(self, outputs: Outputs) -> None:
        bases = outputs[self.output]
        if bias := self._bias(bases):
            raise _biased(self.output, len(bases), bias)

    def _bias(self, bases: np.ndarray) -> Flaw | None:
        d = bases.shape[1]
        along_axes = np.sum(bases**2, axis=2)
        if np.allclose(along_axes, along_axes.round()):
            return Flaw.ON_AXES
        if 2 * _count_spans(bases) < len(bases):
            return Flaw.REPEATS
        along_ones = self._surprises(np.sum(bases.sum(axis=1) ** 2, axis=1) / d)
        # A lean moves the bulk of the spans. A surplus in the far tail alone is only uneven.
        if along_ones[self.levels <= 0.5].min() < -MAX_SURPRISE:
            return Flaw.TOWARDS_ONES
        each = max(np.abs(self._surprises(along_axes)).max(), np.abs(along_ones).max())
        if max(each, _first_moment_surprise(bases)) > MAX_SURPRISE:
            return Flaw.UNEVEN
        # Pooling the axes gives the power to see higher moments. They are not independent, so
        # here the bound is approximate; in simulation their counts vary about as binomial ones do.
        pooled = self._surprises(along_axes.ravel())
        if pooled[self.levels > 0.9].max() > MAX_SURPRISE:
            return Flaw.TOWARDS_CORNERS
        too_level = _shortfall_in_spread(along_axes, bases.shape[2]) > MAX_SHORTFALL
        return Flaw.UNEVEN if too_level or np.abs(pooled).max() > MAX_SURPRISE else None

    def _surprises(self, values: np.ndarray) -> np.ndarray:
        below = np.mean(values[..., None] < self.quantiles, axis=0)
        return surprise(below, self.levels, len(values))


@dataclass(frozen=True)
class BiasedSpan(UniformSpan):
    """The first flaw of the bases is the `Flaw` in `words`. This recognises a known mistake."""

    words: str

    def enforce(self, outputs: Outputs) -> None:
        if self._first_flaw(outputs[self.output]) is not Flaw(self.words):
            raise Wrong(f"Your {self.output} does not have this fault.")

    def _first_flaw(self, bases: np.ndarray) -> Flaw | None:
        lengths, angles = errors_of_orthonormality(bases)
        if not lengths <= TOLERANCE:
            return Flaw.LENGTHS
        if not angles <= TOLERANCE:
            return Flaw.ANGLES
        return Flaw.REPEATS if _count_spans(bases) == 1 else self._bias(bases)


def _biased(output: str, calls: int, flaw: Flaw) -> Wrong:
    return Wrong(f"Over {calls} calls, the span of your {output} {flaw.value}.")


def _count_spans(bases: np.ndarray) -> int:
    """Tell spans apart by how much they keep of one vector with no pattern in it."""
    probe = np.cos(np.arange(bases.shape[1]))
    kept = np.sort(np.sum((probe @ bases) ** 2, axis=1))
    return 1 + int(np.sum(np.diff(kept) > 1e-7))


def _first_moment_surprise(bases: np.ndarray) -> float:
    """Compare the mean projector with (k/d) I, by the matrix form of Chernoff's bound."""
    calls, d, k = bases.shape
    side_by_side = bases.transpose(1, 0, 2).reshape(d, -1)
    shares = np.linalg.eigvalsh(side_by_side @ side_by_side.T / calls)
    return float(np.abs(surprise(shares, k / d, calls)).max())


def _shortfall_in_spread(along_axes: np.ndarray, k: int) -> float:
    """Return by how many standard errors the mean of Σᵢ Pᵢᵢ² is below that of uniform spans.

    Singular vectors and eigenvectors of matrices that are nearly, but not quite, invariant under
    rotation share themselves too equally among the axes. Each Pᵢᵢ alone hardly shows it.
    """
    calls, d = along_axes.shape
    # Pᵢᵢ is Beta(k/2, (d - k)/2). Given P₁₁ = b, the mean of P₂₂² is
    # (k(k + 2) - 2(k + 2)b + 3b²) / (d² - 1).
    _, m2, m3, m4 = np.cumprod((k + np.arange(0, 8, 2)) / (d + np.arange(0, 8, 2)))
    cross = (k * (k + 2) * m2 - 2 * (k + 2) * m3 + 3 * m4) / (d**2 - 1)
    variance = d * m4 + d * (d - 1) * cross - (d * m2) ** 2
    return float((d * m2 - np.sum(along_axes**2) / calls) / np.sqrt(variance / calls))

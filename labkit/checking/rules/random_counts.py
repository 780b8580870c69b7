"""Rules about random vectors of counts. The output has a row for each call."""

from dataclasses import dataclass

import numpy as np

from labkit.checking.outputs import Outputs, Wrong
from labkit.checking.rules.base import Rule
from labkit.checking.rules.chernoff import surprise

FALSE_ALARM = 1e-7  # the most that one rule rejects of samples from the right distribution


def _too_surprising(seen: np.ndarray, expected: np.ndarray, calls: int) -> np.ndarray:
    """Say which averages of independent values in [0, 1] are too far from their expectations."""
    return np.abs(surprise(seen, expected, calls)) > np.log(2 * seen.size / FALSE_ALARM)


@dataclass(frozen=True)
class WholeCounts(Rule):
    """Each call gives whole numbers, none negative, that add up to `total`."""

    total: int

    def enforce(self, outputs: Outputs) -> None:
        counts = outputs[self.output]
        if (counts < 0).any() or (counts != counts.round()).any():
            raise Wrong(f"Your {self.output} should hold whole numbers, none of them negative.")
        if (counts.sum(axis=-1) != self.total).any():
            sentence = f"The entries of your {self.output} do not add up to the right total."
            raise Wrong(sentence, f"The total should be {self.total}.")


@dataclass(frozen=True)
class MeanShares(WholeCounts):
    """On average, the entries in row g of the 0/1 matrix `groups` hold `shares[g]` of the total."""

    groups: np.ndarray
    shares: np.ndarray

    def enforce(self, outputs: Outputs) -> None:
        super().enforce(outputs)
        counts = np.atleast_2d(outputs[self.output])
        seen = self.groups @ counts.mean(axis=0) / self.total
        if _too_surprising(seen, self.shares, len(counts)).any():
            raise Wrong(f"Over many calls, your {self.output} have the wrong averages.")


@dataclass(frozen=True)
class GroupTotals(WholeCounts):
    """The entries in row g of `groups` add up to c with probability `chances[g, c]`."""

    groups: np.ndarray
    chances: np.ndarray

    def enforce(self, outputs: Outputs) -> None:
        super().enforce(outputs)
        totals = self.groups @ np.atleast_2d(outputs[self.output]).T
        _compare_laws(self.output, totals, self.chances)


@dataclass(frozen=True)
class DistinctEntries(WholeCounts):
    """Exactly c entries are positive with probability `chances[c]`."""

    chances: np.ndarray

    def enforce(self, outputs: Outputs) -> None:
        super().enforce(outputs)
        distinct = np.count_nonzero(np.atleast_2d(outputs[self.output]), axis=1)
        _compare_laws(self.output, distinct[None], self.chances[None])


def _compare_laws(output: str, draws: np.ndarray, chances: np.ndarray) -> None:
    """Demand that row g of `draws` takes the value c with probability `chances[g, c]`."""
    bounds = np.arange(chances.shape[1] + 1)
    seen = np.mean(draws[:, :, None] < bounds, axis=1)
    expected = np.pad(chances.cumsum(axis=1), ((0, 0), (1, 0)))
    # Every range of values is an event, so too little spread shows as well as too much.
    low, high = np.triu_indices(len(bounds), 1)
    ranges = seen[:, high] - seen[:, low], expected[:, high] - expected[:, low]
    if _too_surprising(*ranges, draws.shape[1]).any():
        raise Wrong(f"Over many calls, your {output} do not vary as the model's do.")

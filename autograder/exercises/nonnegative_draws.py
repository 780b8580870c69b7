"""Random non-negative inputs: counts, factors and tables of probabilities."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from autograder.exercises.draws import size


def shapes(rng: Generator) -> Iterator[tuple[str, int, int, int]]:
    """Yield a label with n, d and k, among them the square ones that hide a transpose."""
    yield "tall data", size(rng, 9, 13), size(rng, 5, 7), 3
    yield "wide data", size(rng, 5, 6), size(rng, 9, 12), size(rng, 2, 4)
    yield "n = d = k", 4, 4, 4
    yield "k = 1", size(rng, 5, 7), size(rng, 3, 4), 1


def word_counts(rng: Generator, n: int, d: int) -> np.ndarray:
    """Return integers with some zeros, but no row or column of them. Rows differ in total."""
    counts = rng.integers(1, 4 + 2 * rng.permutation(n)[:, None], (n, d))
    counts[0] += counts.max()
    return counts * (np.add.outer(rng.permutation(n), rng.permutation(d)) % 3 > 0)


def factor(rng: Generator, rows: int, k: int) -> np.ndarray:
    """Return a positive matrix whose columns differ in scale."""
    return rng.uniform(0.2, 1.5, (rows, k)) * rng.permutation(np.linspace(2, 0.7, k))


def distributions(rng: Generator, rows: int, columns: int) -> np.ndarray:
    """Return positive rows that sum to 1 and are far from uniform."""
    weights = rng.uniform(0.3, 1.5, (rows, columns)) ** 2
    return weights / weights.sum(axis=1, keepdims=True)

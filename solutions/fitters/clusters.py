"""k-means: greedy k-means++ starts, then Lloyd's rounds that skip the rows that cannot move."""

from typing import NamedTuple

import numpy as np

from solutions.arrays import Labels, Matrix, Vector
from solutions.clustering import kmeans_objective, one_hot
from solutions.fitters.validation import Data, Seed, check_integer, real_matrix
from solutions.projection import center

BLOCK_ROWS = 2048  # few enough for a block and its distances to stay in the cache
SAMPLE_ROWS_PER_CLUSTER = 500


class Clustering(NamedTuple):
    """Each label names a nearest row of M; objective sums the squared distances to those rows."""

    labels: Labels
    M: Matrix
    objective: float


def fit_kmeans(
    X: Data, k: int, *, n_starts: int = 1, max_iter: int = 300, rng: Seed = 0
) -> Clustering:
    """Return the best of n_starts runs of k-means, each continued until no label changes."""
    X = real_matrix(X)
    check_integer("k", k, 1, len(X))
    check_integer("n_starts", n_starts, 1)
    check_integer("max_iter", max_iter, 1)
    rng = np.random.default_rng(rng)
    # Far from the origin, ‖x‖² - 2x·m + ‖m‖² would cancel to noise.
    Xc, mean = center(X)
    norms = np.vecdot(Xc, Xc)
    runs = (_one_run(Xc, norms, k, max_iter, rng) for _ in range(n_starts))
    best = min(runs, key=lambda run: run.objective)
    return best._replace(M=best.M + mean)


def _one_run(
    X: Matrix, norms: Vector, k: int, max_iter: int, rng: np.random.Generator
) -> Clustering:
    M = plus_plus(X, norms, k, rng)
    size = max(SAMPLE_ROWS_PER_CLUSTER * k, len(X) // 10)
    if 2 * size < len(X):
        # The centres travel most of their way on a sample, where rounds are cheap.
        sample = rng.choice(len(X), size, replace=False)
        _, M = lloyd(X[sample], norms[sample], M, max_iter)
    labels, M = lloyd(X, norms, M, max_iter)
    blocks = _blocks(np.arange(len(X)))
    return Clustering(labels, M, sum(kmeans_objective(X[b], labels[b], M) for b in blocks))


def plus_plus(X: Matrix, norms: Vector, k: int, rng: np.random.Generator) -> Matrix:
    """Return k rows of X as starting centres; norms holds the squared lengths of the rows.

    Candidates are drawn in proportion to their squared distance from the centres so far,
    and the one that lowers the objective most is kept.
    """
    n_candidates = 4 + 2 * int(np.log(k))
    chosen = [int(rng.integers(len(X)))]
    nearest = _squared_distances(X, norms, X[chosen])[0]
    for _ in range(k - 1):
        cumulative = np.cumsum(nearest)
        candidates = np.searchsorted(cumulative, rng.random(n_candidates) * cumulative[-1])
        outcomes = np.minimum(nearest, _squared_distances(X, norms, X[candidates]))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        nearest = outcomes[best]
    return X[chosen]


def lloyd(X: Matrix, norms: Vector, M: Matrix, max_iter: int) -> tuple[Labels, Matrix]:
    """Return what the exercise `kmeans` returns, with less work (after Hamerly, 2010).

    A row's margin is how much further its second centre is than its first. By the triangle
    inequality the margin shrinks by no more than those two centres move, and until it may have
    reached 0 the row need not be looked at.
    """
    k = len(M)
    labels, margins = _nearest_and_margin(X, norms, np.arange(len(X)), M)
    Z = one_hot(labels, k)
    sums, sizes = Z.T @ X, Z.sum(axis=0)[:, None]
    for _ in range(max_iter):
        previous, M = M, np.divide(sums, sizes, out=M.copy(), where=sizes > 0)
        shifts = np.linalg.norm(M - previous, axis=1)
        margins -= (shifts + shifts.max())[labels]
        rows = np.flatnonzero(margins < 0)
        if len(rows) == 0:
            break
        nearest, margins[rows] = _nearest_and_margin(X, norms, rows, M)
        moved = nearest != labels[rows]
        if not moved.any():
            break
        rows, nearest = rows[moved], nearest[moved]
        change = one_hot(nearest, k) - one_hot(labels[rows], k)
        sums += change.T @ X[rows]
        sizes += change.sum(axis=0)[:, None]
        labels[rows] = nearest
    return labels, M


def _nearest_and_margin(
    X: Matrix, norms: Vector, rows: np.ndarray, M: Matrix
) -> tuple[Labels, Vector]:
    labels, margins = [], []
    for block in _blocks(rows):
        distances = _squared_distances(X.take(block, axis=0), norms[block], M)
        first = distances.min(axis=0)
        nearest = (distances == first).argmax(axis=0)
        distances[nearest, np.arange(len(block))] = np.inf
        labels.append(nearest)
        margins.append(np.sqrt(distances.min(axis=0)) - np.sqrt(first))
    return np.concatenate(labels), np.concatenate(margins)


def _squared_distances(X: Matrix, norms: Vector, M: Matrix) -> Matrix:
    """Return the (k, n) matrix of ‖m - x‖² = ‖m‖² - 2m·x + ‖x‖²."""
    distances = (-2 * M) @ X.T
    distances += norms
    distances += np.vecdot(M, M)[:, None]
    return np.maximum(distances, 0, out=distances)


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + BLOCK_ROWS] for start in range(0, len(rows), BLOCK_ROWS)]

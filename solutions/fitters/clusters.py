"""k-means: a greedy k-means++ start, rough rounds, then exact ones that skip most of the rows.

`points` holds each row x as (x, 1, ‖x‖²). One matrix product then gives all squared distances,
and one gives both the sums and the sizes of the clusters.
"""

from typing import NamedTuple

import numpy as np

from solutions.arrays import Labels, Matrix, Vector
from solutions.clustering import one_hot
from solutions.fitters.validation import Data, Seed, check_integer, real_matrix

BLOCK_ROWS = 2048  # few enough for a block and its distances to stay in the cache
SAMPLE_ROWS_PER_CLUSTER = 500
RESOLUTION = 1e-4  # single precision blurs squared distances far below this fraction of ‖x‖²
SETTLED = 0.002  # rough rounds end when no more than this fraction of the rows move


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
    mean = np.ones(len(X)) @ X / len(X)
    points = lift(X, mean)
    runs = (lloyd(points, _start(points, k, max_iter, rng), max_iter) for _ in range(n_starts))
    results = (Clustering(labels, M + mean, _objective(points, labels, M)) for labels, M in runs)
    return min(results, key=lambda result: result.objective)


def lift(X: Matrix, origin: Vector) -> Matrix:
    """Return the rows (x, 1, ‖x‖²), with each x measured from origin."""
    points = np.empty((len(X), X.shape[1] + 2))
    Xc = np.subtract(X, origin, out=points[:, :-2])
    points[:, -2], points[:, -1] = 1, np.vecdot(Xc, Xc)
    return points


def _start(points: Matrix, k: int, max_iter: int, rng: np.random.Generator) -> Matrix:
    """Return centres that have made most of their way cheaply: in single precision, on a sample."""
    n, total = len(points), points[:, -1].sum()
    if 1e-20 < total < 1e20:  # well within the range of a float32
        rough = points.astype(np.float32)
        chosen, objective = plus_plus(rough, k, rng)
        if objective > RESOLUTION * total:
            size = max(SAMPLE_ROWS_PER_CLUSTER * k, n // 10)
            sample = rough[rng.choice(n, size, replace=False)] if 2 * size < n else rough
            return _rough_lloyd(sample, rough[chosen, :-2], max_iter).astype(float)
    return points[plus_plus(points, k, rng)[0], :-2]


def plus_plus(points: Matrix, k: int, rng: np.random.Generator) -> tuple[list[int], float]:
    """Return the indices of k rows to start from, and the objective with those as the centres.

    Candidates are drawn in proportion to their squared distance from the centres so far,
    and the one that lowers the objective most is kept.
    """
    n_candidates = 4 + 2 * int(np.log(k))
    chosen = [int(rng.integers(len(points)))]
    nearest = _squared_distances(points, points[chosen, :-2])[0]
    for draws in rng.random((k - 1, n_candidates)):
        cumulative = np.abs(nearest).cumsum(dtype=float)
        candidates = cumulative.searchsorted(draws * cumulative[-1])
        outcomes = np.minimum(nearest, _squared_distances(points, points[candidates, :-2]))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        nearest = outcomes[best]
    return chosen, float(nearest.sum())


def _rough_lloyd(points: Matrix, M: Matrix, max_iter: int) -> Matrix:
    """Return M after Lloyd's rounds in which a tied row joins each of its nearest centres."""
    members = np.zeros((len(M), len(points)), bool)
    totals = np.zeros((len(M), points.shape[1]))
    for _ in range(max_iter):
        distances = _squared_distances(points, M)
        previous, members = members, distances == distances.min(axis=0)
        (moved,) = (members != previous).any(axis=0).nonzero()
        change = members.take(moved, axis=1).astype(points.dtype) - previous.take(moved, axis=1)
        totals += change @ points.take(moved, axis=0)
        M = _means(totals, M)
        if len(moved) <= SETTLED * len(points):
            break
    return M


def lloyd(points: Matrix, M: Matrix, max_iter: int) -> tuple[Labels, Matrix]:
    """Return what the exercise `kmeans` returns, with less work (after Hamerly, 2010).

    A row's margin is how much further its second centre is than its first. By the triangle
    inequality the margin shrinks by no more than those two centres move, and until it may have
    reached 0 the row need not be looked at.
    """
    k = len(M)
    labels, margins = _nearest_and_margin(points, M)
    totals = one_hot(labels, k).T @ points
    for _ in range(max_iter):
        previous, M = M, _means(totals, M)
        shifts = np.linalg.norm(M - previous, axis=1)
        margins -= (shifts + shifts.max())[labels]
        rows = np.flatnonzero(margins < 0)
        if len(rows) == 0:
            break
        nearest, margins[rows] = _nearest_and_margin(points, M, rows)
        moved = nearest != labels[rows]
        if not moved.any():
            break
        rows, nearest = rows[moved], nearest[moved]
        totals += (one_hot(nearest, k) - one_hot(labels[rows], k)).T @ points[rows]
        labels[rows] = nearest
    return labels, M


def _nearest_and_margin(
    points: Matrix, M: Matrix, rows: np.ndarray | None = None
) -> tuple[Labels, Vector]:
    labels, margins = [], []
    for block in _blocks(len(points if rows is None else rows)):
        some = points[block] if rows is None else points.take(rows[block], axis=0)
        distances = _squared_distances(some, M)
        first = distances.min(axis=0)
        nearest = (distances == first).argmax(axis=0)
        distances[nearest, np.arange(len(some))] = np.inf
        labels.append(nearest)
        margins.append(np.sqrt(distances.min(axis=0).clip(0)) - np.sqrt(first.clip(0)))
    return np.concatenate(labels), np.concatenate(margins)


def _squared_distances(points: Matrix, M: Matrix) -> Matrix:
    """Return the (k, n) matrix of -2m·x + ‖m‖² + ‖x‖², which may round to just below 0."""
    weights = np.empty((len(M), points.shape[1]), points.dtype)
    weights[:, :-2], weights[:, -2], weights[:, -1] = -2 * M, np.vecdot(M, M), 1
    return weights @ points.T


def _means(totals: Matrix, M: Matrix) -> Matrix:
    """Return the means of the clusters whose points add up to totals. An empty one keeps its M."""
    sums, sizes = totals[:, :-2], totals[:, -2:-1]
    return np.divide(sums, sizes, out=M.copy(), where=sizes > 0)


def _objective(points: Matrix, labels: Labels, M: Matrix) -> float:
    """Return the exercise `kmeans_objective`, without a copy of all the data."""
    total = 0.0
    for block in _blocks(len(points)):
        residuals = M.take(labels[block], axis=0)
        residuals -= points[block, :-2]
        total += float(np.vdot(residuals, residuals))
    return total


def _blocks(n: int) -> list[slice]:
    return [slice(start, start + BLOCK_ROWS) for start in range(0, n, BLOCK_ROWS)]

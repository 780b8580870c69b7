"""The spec of `kmeans_1d`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import size
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.clustering.steps import LLOYD
from labkit.checking.properties.clustering import LeastObjective, LocalMinimum, SameClusters
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.choices import AllowedLabels
from labkit.checking.rules.random_starts import Breaks
from solutions.arrays import Labels, Vector

TWO, ANY_K, EDGES = "two clusters", "any k", "edge cases"


def objective(x: Vector, labels: Labels) -> float:
    means = np.bincount(labels, x) / np.maximum(np.bincount(labels), 1)
    return float(np.sum((x - means[labels]) ** 2))


def labels_from_cuts(x: Vector, cuts: Labels | list[int]) -> Labels:
    """Start a new cluster at each of these places in the sorted values."""
    return np.searchsorted(np.sort(cuts), np.argsort(np.argsort(x)), side="right")


def by_lloyd(x: Vector, k: int) -> Labels:
    centroids = np.sort(x)[(2 * np.arange(k) + 1) * len(x) // (2 * k)]
    labels = np.full(len(x), -1)
    for _ in range(100):
        before, labels = labels, np.abs(x[:, None] - centroids).argmin(axis=1)
        if (before == labels).all():
            break
        sizes = np.bincount(labels, minlength=k)
        centroids = np.where(sizes, np.bincount(labels, x, k) / np.maximum(sizes, 1), centroids)
    return labels


def by_widest_spaces(x: Vector, k: int) -> Labels:
    return labels_from_cuts(x, 1 + np.argsort(-np.diff(np.sort(x)))[: k - 1])


def misleading(rng: Generator, n: int, k: int) -> Vector:
    """Return values on which Lloyd's algorithm and cutting at the widest spaces both fail."""
    while True:
        x = rng.uniform(-6, 2) + rng.uniform(3, 9) * rng.random(n) ** 1.5
        least = objective(x, solutions.kmeans_1d(x, k))
        if all(objective(x, way(x, k)) > 1.001 * least for way in (by_lloyd, by_widest_spaces)):
            return x


def line_inputs(rng: Generator) -> Iterator[Input]:
    for n in (size(rng, 7, 9), size(rng, 12, 16)):
        yield Input(f"{n} values, k = 2", misleading(rng, n, 2), 2)
    outlier = np.append(rng.random(size(rng, 6, 9)), rng.uniform(8, 12))
    yield Input("one very large value, k = 2", rng.permutation(outlier), 2)
    yield Input("one very small value, k = 2", rng.permutation(-outlier), 2)
    shapes = [(size(rng, 10, 12), 3), (size(rng, 18, 22), 4), (size(rng, 26, 30), 6), (100, 6)]
    for n, k in shapes:
        yield Input(f"{n} values, k = {k}", misleading(rng, n, k), k, criterion=ANY_K)
    # Almost even spacing gives so many local minima that restarts seldom find the best.
    even = rng.permutation(48) + rng.uniform(-0.3, 0.3, 48)
    yield Input("48 values at almost equal distances, k = 14", even, 14, criterion=ANY_K)
    repeated = rng.permutation(np.repeat(rng.permutation(12)[:6], [9, 1, 1, 5, 1, 2])).astype(float)
    few = rng.permutation(np.resize(rng.permutation(9)[:3], 8)).astype(float)
    edges = {
        "k = 1": (rng.normal(size=5), 1),
        "k = n": (rng.normal(size=5), 5),
        "a single value": (rng.normal(size=1), 1),
        "repeated values": (repeated, 3),
        "fewer than k different values": (few, 5),
    }
    for label, (x, k) in edges.items():
        yield Input(label, x, k, criterion=EDGES)


def in_range(given: Input) -> Rule:
    x, k = given.arguments
    return AllowedLabels("labels", np.ones((len(x), k), bool), "")


def line_rules(given: Input, labels: Vector) -> list[Rule]:
    x = given.arguments[0]
    return [in_range(given), LeastObjective("labels", x, objective(x, labels.astype(int)))]


KMEANS_1D = Exercise(
    solutions.kmeans_1d,
    returns=["labels"],
    section=section("The k-means objective", 2),
    criteria=(Criterion(TWO, 2), Criterion(ANY_K, 5, needs=TWO), Criterion(EDGES, needs=ANY_K)),
    inputs=line_inputs,
    rules=line_rules,
    likeness=lambda _, labels: [SameClusters("labels", labels)],
)


@KMEANS_1D.mistake(
    "labels of the sorted values",
    "Your labels are best for the sorted values. Label i must belong to x[i] as it was given.",
)
def line_left_sorted(x: Vector, k: int) -> Labels:
    return solutions.kmeans_1d(np.sort(x), k)


@KMEANS_1D.mistake(
    "the sorting repeated, not undone",
    "This is what you get by indexing the best labels of the sorted values with `np.argsort(x)`. "
    "That applies the sorting again, and does not undo it. Try x = (5, 9, 1) on paper.",
)
def line_sorted_twice(x: Vector, k: int) -> Labels:
    return line_left_sorted(x, k)[np.argsort(x)]


@KMEANS_1D.mistake(
    "labels out of range",
    "Some label is not a whole number from 0 to k - 1. Do you count from 1, or make k cuts?",
    likeness=lambda given, _: [Breaks.of(in_range(given))],
)
def line_from_one(x: Vector, k: int) -> Labels:
    return solutions.kmeans_1d(x, k) + 1


@KMEANS_1D.mistake(
    "cuts at the widest spaces",
    "You cut where neighbouring values are farthest apart. "
    "The objective also depends on how wide each cluster is, and on how many values it has.",
)
def line_by_spaces(x: Vector, k: int) -> Labels:
    return by_widest_spaces(x, k)


@KMEANS_1D.mistake(
    "one cut at a time",
    "These clusters come from making the best cut, keeping it, and making the next. "
    "But the best cut for two clusters need not be one of the best cuts for three.",
)
def line_by_splitting(x: Vector, k: int) -> Labels:
    sums, cuts = np.append(0, np.cumsum(np.sort(x))), [0, len(x)]
    for _ in range(k - 1):
        bounds, new = np.sort(cuts), np.setdiff1d(np.arange(len(x)), cuts)
        after = np.searchsorted(bounds, new)
        low, high = bounds[after - 1], bounds[after]
        left, right = (sums[new] - sums[low]) / (new - low), (sums[high] - sums[new]) / (high - new)
        gains = (left - right) ** 2 * (new - low) * (high - new) / (high - low)
        cuts.append(new[gains.argmax()])
    return labels_from_cuts(x, cuts[2:])


@KMEANS_1D.mistake(
    "variances for sums of squares",
    "Your clusters have the least sum of variances. "
    "The objective adds squared distances, and does not divide them by the size of the cluster.",
)
def line_by_variances(x: Vector, k: int) -> Labels:
    s1, s2 = (np.append(0, np.cumsum(np.sort(x) ** power)) for power in (1, 2))
    sizes = np.subtract.outer(np.arange(len(s1)), np.arange(len(s1)))
    m1, m2 = (np.subtract.outer(s, s) / np.maximum(sizes, 1) for s in (s1, s2))
    variances = np.where(sizes > 0, m2 - m1**2, np.inf)
    least, choices, cuts = variances[:, 0], [], [len(x)]
    for _ in range(k - 1):
        choices.append((least + variances).argmin(axis=1))
        least = (least + variances).min(axis=1)
    for choice in reversed(choices):
        cuts.append(choice[cuts[-1]])
    return labels_from_cuts(x, cuts[1:])


# Last, so that a more specific mistake wins when both explain the same failures.
@KMEANS_1D.mistake(
    "a local minimum",
    "Lloyd's algorithm cannot improve your clustering, but it is not the best. "
    "Your method must be sure to find the global minimum.",
    section=LLOYD,
    likeness=lambda given, _: [in_range(given), LocalMinimum("labels", given.arguments[0])],
)
def line_by_lloyd(x: Vector, k: int) -> Labels:
    return by_lloyd(x, k)

"""Specs of assignment 1: centring, random subspaces and projection."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.special import betaincinv

import solutions
from autograder.exercises.draws import cloud, offset, orthonormal, size
from autograder.exercises.spec import Exercise, Input, Likeness, section
from labkit.checking.calling import seeded_rng
from labkit.checking.recording import Criterion
from labkit.checking.rules import random_spans
from labkit.checking.rules.base import TOLERANCE, Rule
from labkit.checking.rules.random_spans import BiasedSpan, UniformSpan, VariedBases
from labkit.checking.rules.subspaces import Orthonormal
from labkit.checking.rules.values import Close
from solutions.arrays import Matrix, Vector

MEAN_OF_CENTRED = "Your mean is all zeros. Did you take it after the data was centred?"
FULL_QR = (
    "You return d orthonormal columns, and k are wanted. Is your QR or SVD the full-size one? "
    "`scipy.linalg.qr` is, unless told otherwise."
)


def center_inputs(rng: Generator) -> Iterator[Input]:
    yield Input("tall data", cloud(rng, size(rng, 12, 20), size(rng, 3, 6)))
    yield Input("wide data", cloud(rng, size(rng, 3, 5), size(rng, 7, 10)))
    yield Input("square data", cloud(rng, d := size(rng, 4, 6), d))
    yield Input("a single column", cloud(rng, size(rng, 5, 9), 1))
    yield Input("a single row", offset(rng, size(rng, 3, 6))[None])


def center_rules(given: Input, Xc: Matrix, mean: Vector) -> dict[str, list[Rule]]:
    scale = np.abs(given.arguments[0]).max()
    return {"mean": [Close("mean", mean)], "centred data": [Close("Xc", Xc, scale)]}


CENTER = Exercise(
    solutions.center,
    returns=("Xc", "mean"),
    section=section("Centring", 1),
    criteria=(Criterion("mean"), Criterion("centred data")),
    inputs=center_inputs,
    rules=center_rules,
)


@CENTER.mistake(
    "the grand mean", "You averaged all entries into one number. Each column has its own mean."
)
def center_grand_mean(X: Matrix) -> tuple[Matrix, Vector]:
    return X - X.mean(), np.asarray(X.mean())


@CENTER.mistake(
    "the grand mean subtracted",
    "Your mean is right, but Xc has one and the same number taken from every entry. "
    "Does each of your averages have an `axis`?",
)
def center_by_grand_mean(X: Matrix) -> tuple[Matrix, Vector]:
    return X - X.mean(), X.mean(axis=0)


@CENTER.mistake("the mean after centring", MEAN_OF_CENTRED)
def center_then_average(X: Matrix) -> tuple[Matrix, Vector]:
    return X - X.mean(axis=0), np.zeros(X.shape[1])


row_means = CENTER.mistake(
    "the mean of each row", "You averaged within each row. What is wanted is the average row."
)


@row_means
def center_rows(X: Matrix) -> tuple[Matrix, Vector]:
    return X - X.mean(axis=1)[:, None], X.mean(axis=1)


@row_means
def center_rows_unaligned(X: Matrix) -> tuple[Matrix, Vector]:
    return X - X.mean(axis=1), X.mean(axis=1)


@CENTER.mistake("a mean with two axes", "The values are right, but the mean is a 1×d matrix.")
def center_keeping_axis(X: Matrix) -> tuple[Matrix, Vector]:
    return X - X.mean(axis=0), X.mean(axis=0, keepdims=True)


@CENTER.mistake("results swapped", "You return the mean first. The centred data comes first.")
def center_swapped(X: Matrix) -> tuple[Matrix, Vector]:
    return solutions.center(X)[::-1]


@CENTER.mistake("scaled as well", "You also divided by the spread. Centring only moves the data.")
def center_and_scale(X: Matrix) -> tuple[Matrix, Vector]:
    return (X - X.mean(axis=0)) / X.std(axis=0), X.mean(axis=0)


LEVELS = np.array([0.005, 0.02, 0.07, 0.25, 0.5, 0.75, 0.93, 0.98, 0.995])


def subspace_inputs(rng: Generator) -> Iterator[Input]:
    # Each call in d dimensions gives d samples, so a large d shows a bias in few calls.
    shapes = {
        "a few dimensions": (size(rng, 5, 6), size(rng, 2, 3), 150),
        "a line in many dimensions": (size(rng, 40, 48), 1, 100),
        "k = 3 in many dimensions": (size(rng, 40, 48), 3, 80),
        "k about half of d": (size(rng, 16, 18), 8, 100),
        "k = d - 1": (d := size(rng, 20, 22), d - 1, 60),
        "k = d": (d := size(rng, 2, 4), d, 1),
    }
    for label, (d, k, calls) in shapes.items():
        yield Input(label, d, k, seeded_rng(size(rng, 0, 2**31)), repeat=calls)


def quantiles(d: int, k: int) -> Vector:
    """Return quantiles of the squared length that a unit vector keeps in a uniform subspace."""
    return betaincinv(k / 2, (d - k) / 2, LEVELS)


def subspace_rules(given: Input, _: Matrix) -> dict[str, list[Rule]]:
    d, k, _rng = given.arguments
    # A nearly square draw is now and then ill-conditioned, which magnifies a guard or rounding.
    tolerance = 1e-2 if k >= d - 1 else TOLERANCE
    if k == d:
        return {"random orthonormal columns": [Orthonormal("W", tolerance)]}
    return {
        "random orthonormal columns": [VariedBases("W", tolerance)],
        "uniform span": [UniformSpan("W", LEVELS, quantiles(d, k))],
    }


def complaint(words: str) -> Likeness:
    def likeness(given: Input, W: Matrix) -> list[Rule]:
        d, k, _ = given.arguments
        return [BiasedSpan("W", LEVELS, quantiles(d, k), words) if k < d else Close("W", W)]

    return likeness


RANDOM_SUBSPACE = Exercise(
    solutions.random_subspace,
    returns=["W"],
    section=section("Random subspaces", 1),
    criteria=(
        Criterion("random orthonormal columns"),
        Criterion("uniform span", 2, needs="random orthonormal columns"),
    ),
    inputs=subspace_inputs,
    rules=subspace_rules,
)


@RANDOM_SUBSPACE.mistake(
    "columns not made orthonormal",
    "Whatever you draw, its columns must then be made orthonormal. Print WᵀW to test them.",
    likeness=complaint("length 1"),
)
def subspace_raw(d: int, k: int, rng: Generator) -> Matrix:
    return rng.normal(size=(d, k))


@RANDOM_SUBSPACE.mistake(
    "columns only rescaled",
    "Length 1 is half of being orthonormal. Rescaling columns leaves the angles between them.",
    likeness=complaint("not perpendicular"),
)
def subspace_rescaled(d: int, k: int, rng: Generator) -> Matrix:
    G = rng.normal(size=(d, k))
    return G / np.linalg.norm(G, axis=0)


@RANDOM_SUBSPACE.mistake(
    "draws not centred on zero",
    "The likely cause is random numbers that are not centred on 0, like those of `rng.random`.",
    likeness=complaint(random_spans.TOWARDS_ONES),
)
def subspace_positive(d: int, k: int, rng: Generator) -> Matrix:
    return np.linalg.qr(rng.random((d, k))).Q


@RANDOM_SUBSPACE.mistake(
    "draws from a cube",
    "The likely cause is entries from a bounded range: a cube has more room towards its "
    "corners. Which distribution looks the same from every direction?",
    likeness=complaint(random_spans.TOWARDS_CORNERS),
)
def subspace_from_cube(d: int, k: int, rng: Generator) -> Matrix:
    return np.linalg.qr(rng.uniform(-1, 1, (d, k))).Q


@RANDOM_SUBSPACE.mistake(
    "random axes",
    "Choosing k of the d features at random never gives a slanted subspace.",
    likeness=complaint(random_spans.ON_AXES),
)
def subspace_of_axes(d: int, k: int, rng: Generator) -> Matrix:
    return np.eye(d)[:, rng.permutation(d)[:k]]


@RANDOM_SUBSPACE.mistake(
    "the same subspace every time",
    "Each call should give a new subspace. Do you set a seed, or draw from only a few values?",
    likeness=complaint(random_spans.REPEATS),
)
def subspace_fixed(d: int, k: int, rng: Generator) -> Matrix:
    return np.eye(d, k)


@RANDOM_SUBSPACE.mistake("a full-size basis", FULL_QR, likeness=lambda *_: [Orthonormal("W")])
def subspace_complete(d: int, k: int, rng: Generator) -> Matrix:
    return np.linalg.qr(rng.normal(size=(d, k)), mode="complete").Q


def projection_inputs(rng: Generator) -> Iterator[Input]:
    d = size(rng, 4, 6)
    shapes = {
        "tall data": (size(rng, 12, 20), d, 2),
        "wide data": (size(rng, 3, 5), size(rng, 9, 12), 6),
        "square data": (d, d, 3),
        "k = 1": (size(rng, 7, 9), d, 1),
        "k = d": (size(rng, 7, 9), d, d),
        "a single row": (1, d, 2),
    }
    for label, (n, d, k) in shapes.items():
        yield Input(label, rng.normal(offset(rng, d), 2, (n, d)), orthonormal(rng, d, k))


PROJECT = Exercise(
    solutions.project, ["result"], section("Projecting onto a subspace", 1), projection_inputs
)
NO_CENTRING = (
    "It is what you get by centring X first. "
    "This subspace passes through the origin, wherever the data lies."
)


@PROJECT.mistake(
    "coordinates for points",
    "These are the k coordinates of each closest point. Go on to the point itself.",
)
def project_coordinates(X: Matrix, W: Matrix) -> Matrix:
    return X @ W


project_centring = PROJECT.mistake("centring", NO_CENTRING)


@project_centring
def project_centred(X: Matrix, W: Matrix) -> Matrix:
    return solutions.project(X - X.mean(axis=0), W)


@project_centring
def project_through_mean(X: Matrix, W: Matrix) -> Matrix:
    return project_centred(X, W) + X.mean(axis=0)


@PROJECT.mistake("the residual", "This is the part of each row that lies outside the subspace.")
def project_residual(X: Matrix, W: Matrix) -> Matrix:
    return X - solutions.project(X, W)


@PROJECT.mistake("WᵀW for WWᵀ", "Look at the order of your factors: WᵀW is the k×k identity.")
def project_with_gram(X: Matrix, W: Matrix) -> Matrix:
    return X @ (W.T @ W)


@PROJECT.mistake("points as columns", "Your points are columns. Here each example is a row.")
def project_transposed(X: Matrix, W: Matrix) -> Matrix:
    return solutions.project(X, W).T


@PROJECT.mistake(
    "the formula for a column",
    "It behaves like WWᵀX, which projects the columns of X. The examples here are its rows.",
)
def project_columns(X: Matrix, W: Matrix) -> Matrix:
    return W @ W.T @ X


@PROJECT.mistake(
    "X unchanged",
    "You give X back unchanged. However few the rows, they can lie outside the span when k < d.",
)
def project_nothing(X: Matrix, W: Matrix) -> Matrix:
    return X.copy()


def loss_rules(given: Input, losses: Vector) -> list[Rule]:
    # A loss may be found as a difference of squared lengths, and is 0 when k = d.
    return [Close("result", losses, scale=np.sum(given.arguments[0] ** 2, axis=1).max())]


SUBSPACE_LOSS = Exercise(
    solutions.subspace_loss,
    returns=["result"],
    section=section("The loss of a subspace", 1),
    inputs=projection_inputs,
    rules=loss_rules,
)


@SUBSPACE_LOSS.mistake("not squared", "These are the distances. The loss is their square.")
def loss_unsquared(X: Matrix, W: Matrix) -> Vector:
    return np.sqrt(solutions.subspace_loss(X, W))


one_loss = SUBSPACE_LOSS.mistake(
    "one number for all rows", "You combined the rows into one number. Give each its own loss."
)


@one_loss
def loss_total(X: Matrix, W: Matrix) -> float:
    return solutions.subspace_loss(X, W).sum()


@one_loss
def loss_average(X: Matrix, W: Matrix) -> float:
    return solutions.subspace_loss(X, W).mean()


@SUBSPACE_LOSS.mistake("the wrong axis", "You summed down each column, not along each row.")
def loss_by_column(X: Matrix, W: Matrix) -> Vector:
    return np.sum(project_residual(X, W) ** 2, axis=0)


@SUBSPACE_LOSS.mistake(
    "a mean for a sum", "You averaged over the d features. A squared distance adds them up."
)
def loss_per_feature(X: Matrix, W: Matrix) -> Vector:
    return solutions.subspace_loss(X, W) / X.shape[1]


@SUBSPACE_LOSS.mistake(
    "what is kept", "This is the squared length that the subspace keeps, not what it loses."
)
def loss_kept(X: Matrix, W: Matrix) -> Vector:
    return np.sum((X @ W) ** 2, axis=1)


@SUBSPACE_LOSS.mistake("centring", NO_CENTRING)
def loss_centred(X: Matrix, W: Matrix) -> Vector:
    return solutions.subspace_loss(X - X.mean(axis=0), W)

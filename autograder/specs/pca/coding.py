"""Specs of encoding and decoding with a fitted model."""

from collections.abc import Iterator

from numpy.random import Generator

import solutions
from autograder.exercises.draws import offset, orthonormal, size
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.integers import INTEGERS, cut_to_integers
from autograder.specs.pca.fitting import CENTRING, centred
from solutions.arrays import Matrix, Vector

ENCODING = section("Encoding and decoding", 3)


def models(rng: Generator) -> Iterator[tuple[str, int, Vector, Matrix]]:
    """Yield a label, a number of rows and a model that was not fitted to those rows."""
    d = size(rng, 4, 6)
    shapes = {
        "many rows": (size(rng, 12, 20), d, 2),
        "wide data": (size(rng, 3, 5), size(rng, 9, 12), 6),
        "n = d = k": (d, d, d),
        "a single row": (1, d, 3),
        "k = 1": (size(rng, 7, 9), d, 1),
    }
    for label, (n, d, k) in shapes.items():
        yield label, n, offset(rng, d), orthonormal(rng, d, k)


def transform_inputs(rng: Generator) -> Iterator[Input]:
    for label, n, mean, W in models(rng):
        yield Input(f"unseen data, {label}", rng.normal(1, 3, (n, len(mean))), mean, W)


PCA_TRANSFORM = Exercise(solutions.pca_transform, ["Z"], ENCODING, transform_inputs)


@PCA_TRANSFORM.mistake("no centring", "It is what you get if the mean plays no part.", CENTRING)
def transform_uncentred(X: Matrix, mean: Vector, W: Matrix) -> Matrix:
    return X @ W


@PCA_TRANSFORM.mistake(
    "the new data's own mean",
    "You centred X by its own mean. New data must be measured from the mean of the model.",
)
def transform_own_mean(X: Matrix, mean: Vector, W: Matrix) -> Matrix:
    return centred(X) @ W


@PCA_TRANSFORM.mistake(
    "points for coordinates",
    "You went on to rebuild points with d entries. Stop at the k coordinates of each row.",
)
def transform_projects(X: Matrix, mean: Vector, W: Matrix) -> Matrix:
    return (X - mean) @ W @ W.T


@PCA_TRANSFORM.mistake(
    "examples as columns", "The values are right, but transposed. Each example is a row of Z."
)
def transform_transposed(X: Matrix, mean: Vector, W: Matrix) -> Matrix:
    return W.T @ (X - mean).T


def reconstruct_inputs(rng: Generator) -> Iterator[Input]:
    for label, n, mean, W in models(rng):
        yield Input(label, rng.normal(1, 3, (n, W.shape[1])), mean, W)


PCA_RECONSTRUCT = Exercise(solutions.pca_reconstruct, ["result"], ENCODING, reconstruct_inputs)


@PCA_RECONSTRUCT.mistake(
    "mean not added back", "Your points lie around the origin, not around the data."
)
def reconstruct_without_mean(Z: Matrix, mean: Vector, W: Matrix) -> Matrix:
    return Z @ W.T


@PCA_RECONSTRUCT.mistake(
    "mean taken away again", "Encoding took the mean away. Decoding must undo that, not repeat it."
)
def reconstruct_minus_mean(Z: Matrix, mean: Vector, W: Matrix) -> Matrix:
    return Z @ W.T - mean


@PCA_RECONSTRUCT.mistake(
    "W for Wᵀ", "Write the shapes under your product: it has to turn k numbers into d."
)
def reconstruct_untransposed(Z: Matrix, mean: Vector, W: Matrix) -> Matrix:
    return Z @ W + mean


@PCA_TRANSFORM.new_edition
def integer_transform_inputs(rng: Generator) -> Iterator[Input]:
    X = rng.integers(0, 17, (size(rng, 6, 9), d := size(rng, 4, 5)))
    yield Input(INTEGERS, X, offset(rng, d), orthonormal(rng, d, 2))


@cut_to_integers(PCA_TRANSFORM, "Z")
def transform_cut(X: Matrix, mean: Vector, W: Matrix) -> Matrix:
    return (X - mean).astype(X.dtype) @ W


@PCA_RECONSTRUCT.new_edition
def integer_reconstruct_inputs(rng: Generator) -> Iterator[Input]:
    Z, d = rng.integers(-9, 10, (size(rng, 6, 9), 2)), size(rng, 4, 5)
    yield Input(INTEGERS, Z, offset(rng, d), orthonormal(rng, d, 2))


@cut_to_integers(PCA_RECONSTRUCT, "result")
def reconstruct_cut(Z: Matrix, mean: Vector, W: Matrix) -> Matrix:
    return solutions.pca_reconstruct(Z, mean, W).astype(Z.dtype)

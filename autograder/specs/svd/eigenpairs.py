"""The covariance matrix, and PCA from its eigendecomposition."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import cloud, size
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.integers import INTEGERS, centred_and_cut, cut_to_integers, whole
from autograder.specs.pca.fitting import (
    CENTRING,
    EIGENVECTOR_ROWS,
    centred,
    fit_inputs,
    integer_fit_inputs,
    misread,
)
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.subspaces import Eigenvectors, Orthonormal
from labkit.checking.rules.values import Close, CloseUpToSigns
from solutions.arrays import Matrix, Vector

COVARIANCE_MATRIX = section("The covariance matrix", 4)
UNCENTRED = "It is what you get from X without centring."
BESSEL = "You divided by n - 1, as `np.cov` does unless told otherwise. This course divides by n."
UNDIVIDED = "You have sums over the rows. A variance is an average."


def covariance_inputs(rng: Generator) -> Iterator[Input]:
    yield Input("tall data", cloud(rng, size(rng, 15, 25), size(rng, 3, 5)))
    yield Input("wide data", cloud(rng, size(rng, 4, 6), size(rng, 8, 11)))
    yield Input("square data", cloud(rng, d := size(rng, 4, 6), d))
    yield Input("two rows", cloud(rng, 2, size(rng, 3, 4)))


COVARIANCE = Exercise(solutions.covariance, ["result"], COVARIANCE_MATRIX, covariance_inputs)


@COVARIANCE.mistake("no centring", UNCENTRED)
def covariance_uncentred(X: Matrix) -> Matrix:
    return X.T @ X / len(X)


@COVARIANCE.mistake("n - 1", BESSEL)
def covariance_unbiased(X: Matrix) -> Matrix:
    return np.cov(X.T)


@COVARIANCE.mistake("not divided by n", UNDIVIDED)
def covariance_undivided(X: Matrix) -> Matrix:
    return solutions.covariance(X) * len(X)


@COVARIANCE.mistake("d for n", "You divided by the number of columns, not of rows.")
def covariance_over_d(X: Matrix) -> Matrix:
    return covariance_undivided(X) / X.shape[1]


@COVARIANCE.mistake("the grand mean", "You centred by one number. Each column has its own mean.")
def covariance_grand_mean(X: Matrix) -> Matrix:
    return covariance_uncentred(X - X.mean())


between_rows = COVARIANCE.mistake(
    "rows for columns", "Your matrix compares rows with rows. The covariance compares features."
)


@between_rows
def covariance_of_rows(X: Matrix) -> Matrix:
    return solutions.covariance(X.T)


@between_rows
def covariance_gram(X: Matrix) -> Matrix:
    return centred(X) @ centred(X).T / len(X)


def eig_rules(given: Input, variances: Vector, W: Matrix) -> dict[str, list[Rule]]:
    S = solutions.covariance(given.arguments[0])
    in_order = "are not the top eigenvectors of the covariance, in decreasing order"
    return {
        "variances": [Close("variances", variances)],
        "directions": [Orthonormal("W"), Eigenvectors("W", S, variances, in_order)],
    }


PCA_EIG = Exercise(
    solutions.pca_eig,
    returns=("variances", "W"),
    section=section("The directions of most variance", 4),
    criteria=(Criterion("variances", forgives_exceptions=True), Criterion("directions")),
    inputs=lambda rng: fit_inputs(rng, sorting="variances"),
    rules=eig_rules,
    likeness=lambda _, variances, W: [Close("variances", variances), CloseUpToSigns("W", W)],
)


def same_variances(_: Input, variances: Vector, W: Matrix) -> list[Rule]:
    return [Close("variances", variances, scale=max(1.0, np.abs(variances).max()))]


@PCA_EIG.mistake("no centring", UNCENTRED, CENTRING)
def eig_uncentred(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    _, s, V = solutions.svd_from_eig(X, k)
    return s**2 / len(X), V


@PCA_EIG.mistake("n - 1", BESSEL, COVARIANCE_MATRIX)
def eig_unbiased(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return solutions.pca_eig(X * np.sqrt(len(X) / (len(X) - 1)), k)


@PCA_EIG.mistake("not divided by n", UNDIVIDED, COVARIANCE_MATRIX)
def eig_undivided(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return solutions.pca_eig(X * np.sqrt(len(X)), k)


least_variance = PCA_EIG.mistake(
    "the least variance",
    "These are the smallest eigenvalues. `eigh` sorts them in ascending order.",
    likeness=same_variances,
)


@least_variance
def eig_smallest(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    values, vectors = np.linalg.eigh(solutions.covariance(X))
    return values[:k], vectors[:, :k]


@least_variance
def eig_smallest_reversed(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    values, vectors = eig_smallest(X, k)
    return values[::-1], vectors[:, ::-1]


@PCA_EIG.mistake("ascending order", "You have the right pairs, but the weakest comes first.")
def eig_ascending(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    variances, W = solutions.pca_eig(X, k)
    return variances[::-1], W[:, ::-1]


only_values_sorted = PCA_EIG.mistake(
    "only the values sorted",
    "Your eigenvalues are in order, but the vectors are not. Did you reorder only the values?",
)


@only_values_sorted
def eig_top_unpaired(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    variances, W = solutions.pca_eig(X, k)
    return variances, W[:, ::-1]


@only_values_sorted
def eig_unpaired(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return solutions.pca_eig(X, k)[0], eig_smallest(X, k)[1]


@PCA_EIG.mistake(
    "eigenvalues not sorted", "`np.linalg.eig` returns its eigenvalues in no particular order."
)
def eig_unsorted(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    values, vectors = np.linalg.eig(solutions.covariance(X))
    return values[:k].real, vectors[:, :k].real


eigenvector_rows = PCA_EIG.mistake(
    *EIGENVECTOR_ROWS, likeness=lambda given, *_: misread("W", centred(given.arguments[0]))
)


@eigenvector_rows
def eig_sorted_rows(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    values, vectors = np.linalg.eigh(solutions.covariance(X))
    return values[::-1][:k], vectors[::-1][:k].T


@eigenvector_rows
def eig_columns_of_sorted_rows(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    values, vectors = np.linalg.eigh(solutions.covariance(X))
    return values[::-1][:k], vectors[::-1][:, :k]


@eigenvector_rows
def eig_sorted_rows_as_rows(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    variances, W = eig_sorted_rows(X, k)
    return variances, W.T


@COVARIANCE.new_edition
def integer_covariance_inputs(rng: Generator) -> Iterator[Input]:
    yield Input(INTEGERS, whole(cloud(rng, size(rng, 9, 13), size(rng, 5, 6))))


@cut_to_integers(COVARIANCE, "result")
def covariance_cut(X: Matrix) -> Matrix:
    return covariance_uncentred(centred_and_cut(X))


PCA_EIG.new_edition(lambda rng: integer_fit_inputs(rng, "variances"))


@cut_to_integers(PCA_EIG, "variances")
def eig_cut(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return eig_uncentred(centred_and_cut(X), k)

"""The spec of `pca_fit`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import cloud, rising_cloud, size
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.integers import INTEGERS, centred_and_cut, cut_to_integers, whole
from autograder.specs.projection.centring import MEAN_OF_CENTRED
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.subspaces import Eigenvectors, KeepsMostVariance, MisreadEigenvectors
from labkit.checking.rules.values import Close, CloseInMagnitude, CloseUpToSigns
from solutions.arrays import Matrix, Vector

CENTRING = section("Why centre?", 3)
EIGENVECTOR_ROWS = (
    "rows of eigenvectors for columns",
    "It looks as if you took rows for columns. In the matrix that `eig` or `eigh` returns, the "
    "eigenvectors are the columns, and a loop or a `zip` over a matrix gives its rows. In the "
    "SVD's third result they are the rows: NumPy returns Vᵀ there, not V.",
)


def fit_inputs(rng: Generator, sorting: str | None = None) -> Iterator[Input]:
    """`sorting` is the criterion that tests whether the eigenvalues are sorted."""
    yield Input("tall data", cloud(rng, size(rng, 30, 50), size(rng, 6, 8)), 3)
    yield Input("wide data", cloud(rng, size(rng, 7, 9), size(rng, 12, 16)), 4)
    yield Input("square data", cloud(rng, d := size(rng, 6, 8), d), 2)
    yield Input("k = 1", cloud(rng, size(rng, 15, 25), size(rng, 3, 5)), 1)
    yield Input("tall data, k = d", cloud(rng, size(rng, 15, 25), d := size(rng, 4, 5)), d)
    yield Input("wide data, k = rank", cloud(rng, n := size(rng, 4, 6), size(rng, 9, 12)), n - 1)
    X = rising_cloud(rng, size(rng, 20, 30), 5)
    yield Input("columns of increasing variance", X, 3, criterion=sorting)


def fit_rules(given: Input, mean: Vector, W: Matrix) -> dict[str, list[Rule]]:
    Xc = given.arguments[0] - mean
    spread = Xc.T @ Xc
    variances = np.sum(W * (spread @ W), axis=0)
    in_order = "are not the principal components in order of decreasing variance"
    return {
        "best subspace": [KeepsMostVariance("W", spread, variances.sum() / np.trace(spread))],
        "components in order": [Eigenvectors("W", spread, variances, in_order)],
        "mean": [Close("mean", mean)],
    }


def same_mean(_: Input, mean: Vector, W: Matrix) -> list[Rule]:
    return [Close("mean", mean)]


PCA_FIT = Exercise(
    solutions.pca_fit,
    returns=("mean", "W"),
    section=section("The best subspace", 3),
    criteria=(
        Criterion("mean", forgives_exceptions=True),
        Criterion("best subspace", 2),
        Criterion("components in order", needs="best subspace"),
    ),
    inputs=fit_inputs,
    rules=fit_rules,
    likeness=lambda _, mean, W: [CloseUpToSigns("W", W)],
)


def directions(A: Matrix) -> Matrix:
    return np.linalg.svd(A, full_matrices=False).Vh.T


def centred(X: Matrix) -> Matrix:
    return X - X.mean(axis=0)


def misread(output: str, A: Matrix) -> list[Rule]:
    """Recognise rows for columns in the eigenvectors of AᵀA."""
    return [MisreadEigenvectors(output, directions(A)[:, : np.linalg.matrix_rank(A, rtol=1e-9)])]


@PCA_FIT.mistake("no centring", "It is what you get from X without centring.", CENTRING)
def fit_uncentred(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), directions(X)[:, :k]


@PCA_FIT.mistake(
    "the grand mean",
    "It looks as if you averaged all entries into one number. Each column has its own mean.",
    CENTRING,
)
def fit_grand_mean(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return np.asarray(X.mean()), directions(X - X.mean())[:, :k]


@PCA_FIT.mistake(
    "the mean of each row",
    "You averaged within each row. The mean that PCA needs is the average of the rows.",
    CENTRING,
    same_mean,
)
def fit_row_means(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=1), directions(X - X.mean(axis=1, keepdims=True))[:, :k]


@PCA_FIT.mistake(
    "the least variance",
    "These are the directions of least variance. `eigh` sorts its eigenvalues in ascending order.",
)
def fit_smallest(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), np.linalg.eigh(np.cov(X.T)).eigenvectors[:, :k]


@PCA_FIT.mistake("ascending order", "You have the right directions, but the weakest comes first.")
def fit_ascending(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), directions(centred(X))[:, :k][:, ::-1]


# Only the signs tell this from the forms below, and they differ from one machine to the next.
@PCA_FIT.mistake(*EIGENVECTOR_ROWS)
def fit_columns_of_vt(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), directions(centred(X)).T[:, :k]


eigenvector_rows = PCA_FIT.mistake(
    *EIGENVECTOR_ROWS, likeness=lambda given, *_: misread("W", centred(given.arguments[0]))
)


@eigenvector_rows
def fit_sorted_rows(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), np.linalg.eigh(np.cov(X.T)).eigenvectors[::-1][:k].T


@eigenvector_rows
def fit_rows_of_sorted_columns(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), np.linalg.eigh(np.cov(X.T)).eigenvectors[:, ::-1][:k].T


@eigenvector_rows
def fit_columns_of_sorted_rows(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), np.linalg.eigh(np.cov(X.T)).eigenvectors[::-1][:, :k]


@eigenvector_rows
def fit_sorted_rows_as_rows(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), np.linalg.eigh(np.cov(X.T)).eigenvectors[::-1][:k]


@PCA_FIT.mistake(
    "eigenvalues not sorted", "`np.linalg.eig` returns its eigenvalues in no particular order."
)
def fit_unsorted(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), np.linalg.eig(np.cov(X.T)).eigenvectors[:, :k].real


@PCA_FIT.mistake(
    "components as rows",
    "Your components are rows. In this course each component is a column of W.",
    likeness=lambda _, mean, W: [CloseInMagnitude("W", W)],
)
def fit_transposed(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), directions(centred(X))[:, :k].T


@PCA_FIT.mistake(
    "left singular vectors",
    "These are columns of U, with an entry for each example. A component has one a feature.",
)
def fit_left_vectors(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), directions(centred(X).T)[:, :k]


@PCA_FIT.mistake(
    "standardised columns",
    "You also divided each column by its spread. That changes the problem: only centre.",
    CENTRING,
)
def fit_standardised(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), directions(centred(X) / X.std(axis=0))[:, :k]


@PCA_FIT.mistake("the mean after centring", MEAN_OF_CENTRED, CENTRING, same_mean)
def fit_mean_of_centred(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return np.zeros(X.shape[1]), directions(centred(X))[:, :k]


def integer_fit_inputs(rng: Generator, criterion: str | None = None) -> Iterator[Input]:
    X = whole(cloud(rng, size(rng, 9, 13), size(rng, 5, 6)))
    yield Input(INTEGERS, X, 2, criterion=criterion)


PCA_FIT.new_edition(integer_fit_inputs)


@cut_to_integers(PCA_FIT, "W", CloseUpToSigns)
def fit_cut(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), directions(centred_and_cut(X))[:, :k]

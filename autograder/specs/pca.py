"""Specs of assignment 3: principal component analysis."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import cloud, offset, orthonormal, rising_cloud, size, spectrum
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.projection import MEAN_OF_CENTRED
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.subspaces import Eigenvectors, KeepsMostVariance
from labkit.checking.rules.values import Close, CloseInMagnitude, CloseUpToSigns
from solutions.arrays import Matrix, Vector

CENTRING = section("Why centre?", 3)
ENCODING = section("Encoding and decoding", 3)


def fit_inputs(rng: Generator) -> Iterator[Input]:
    yield Input("tall data", cloud(rng, size(rng, 30, 50), size(rng, 6, 8)), 3)
    yield Input("wide data", cloud(rng, size(rng, 7, 9), size(rng, 12, 16)), 4)
    yield Input("square data", cloud(rng, d := size(rng, 6, 8), d), 2)
    yield Input("k = 1", cloud(rng, size(rng, 15, 25), size(rng, 3, 5)), 1)
    yield Input("tall data, k = d", cloud(rng, size(rng, 15, 25), d := size(rng, 4, 5)), d)
    yield Input("wide data, k = rank", cloud(rng, n := size(rng, 4, 6), size(rng, 9, 12)), n - 1)
    yield Input("columns of increasing variance", rising_cloud(rng, size(rng, 20, 30), 5), 3)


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
        Criterion("mean"),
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


@PCA_FIT.mistake(
    "V for Vᵀ",
    "It looks as if you took columns of the SVD's third result. NumPy returns Vᵀ there, not V.",
)
def fit_columns_of_vt(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), directions(centred(X)).T[:, :k]


eigenvector_rows = PCA_FIT.mistake(
    "rows of eigenvectors for columns",
    "It looks as if you took rows of the matrix that `eigh` returns. Its columns are the vectors.",
    # The sign of each eigenvector is free, and here it runs across the columns.
    likeness=lambda _, mean, W: [CloseInMagnitude("W", W)],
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


@PCA_FIT.mistake(
    "eigenvalues not sorted", "`np.linalg.eig` returns its eigenvalues in no particular order."
)
def fit_unsorted(X: Matrix, k: int) -> tuple[Vector, Matrix]:
    return X.mean(axis=0), np.linalg.eig(np.cov(X.T)).eigenvectors[:, :k].real


@PCA_FIT.mistake(
    "components as rows",
    "Your components are rows. In this course each component is a column of W.",
    likeness=lambda _, mean, W: [Close("W", W, tolerance=np.inf)],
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


def ratio_inputs(rng: Generator) -> Iterator[Input]:
    yield Input("tall data", cloud(rng, size(rng, 25, 40), size(rng, 5, 7)))
    yield Input("tall data of low rank", cloud(rng, size(rng, 15, 20), 6, spectrum(rng, 3)))
    yield Input("wide data", cloud(rng, size(rng, 4, 6), size(rng, 9, 12)), criterion="wide data")


EXPLAINED_VARIANCE_RATIO = Exercise(
    solutions.explained_variance_ratio,
    returns=["result"],
    section=section("Explained variance", 3),
    criteria=(Criterion("tall data", 3), Criterion("wide data", needs="tall data")),
    inputs=ratio_inputs,
)


def shares(values: Vector) -> Vector:
    return values / values.sum()


def singular_values(A: Matrix) -> Vector:
    return np.linalg.svd(A, compute_uv=False)


@EXPLAINED_VARIANCE_RATIO.mistake(
    "no centring", "It is what you get from X without centring.", CENTRING
)
def ratio_uncentred(X: Matrix) -> Vector:
    return shares(singular_values(X) ** 2)


@EXPLAINED_VARIANCE_RATIO.mistake(
    "singular values not squared",
    "These are shares of the singular values, which measure spread as a length, not a variance.",
)
def ratio_unsquared(X: Matrix) -> Vector:
    return shares(singular_values(centred(X)))


@EXPLAINED_VARIANCE_RATIO.mistake(
    "ascending order", "The values are right, but the smallest comes first."
)
def ratio_ascending(X: Matrix) -> Vector:
    return solutions.explained_variance_ratio(X)[::-1]


@EXPLAINED_VARIANCE_RATIO.mistake(
    "running totals", "These are running totals. Give each component's own share."
)
def ratio_cumulative(X: Matrix) -> Vector:
    return np.cumsum(solutions.explained_variance_ratio(X))


@EXPLAINED_VARIANCE_RATIO.mistake(
    "variance of the columns",
    "These are the shares of the original columns, not of the principal components.",
)
def ratio_of_columns(X: Matrix) -> Vector:
    return shares(np.sort(X.var(axis=0))[::-1])


@EXPLAINED_VARIANCE_RATIO.mistake(
    "d values for wide data", "A d×d covariance has d eigenvalues, but only min(n, d) are wanted."
)
def ratio_all_eigenvalues(X: Matrix) -> Vector:
    return shares(np.linalg.eigvalsh(np.cov(X.T))[::-1])


def choose_inputs(rng: Generator) -> Iterator[Input]:
    count = size(rng, 7, 10)
    # Multiples of a power of two add up without rounding, so "exactly" means the same to everyone.
    ratios = np.floor(shares(spectrum(rng, count)) * 2**16) / 2**16
    ratios[0] += 1 - ratios.sum()
    totals = np.cumsum(ratios)
    for k in (size(rng, 2, 3), size(rng, 4, count - 1), 1, count):
        yield Input("a fraction between two totals", ratios, totals[k - 1] - ratios[k - 1] / 2)
    for total in rng.choice(totals[:-1], 2, replace=False):
        yield Input("a fraction just above a total", ratios, total + 2.0**-14)
    exact = "reaching it exactly"
    for k in (size(rng, 2, count - 1), 1, count):
        yield Input("a fraction that is reached exactly", ratios, totals[k - 1], criterion=exact)


CHOOSE_K = Exercise(
    solutions.choose_k,
    returns=["k"],
    section=section("Choosing k", 3),
    criteria=(Criterion("smallest k", 3), Criterion("reaching it exactly", needs="smallest k")),
    inputs=choose_inputs,
)


@CHOOSE_K.mistake(
    "an index for a count",
    "Your k is one too small. Do you return a position, which starts at 0, or settle for a total "
    "that is still below the fraction?",
)
def choose_index(ratios: Vector, fraction: float) -> int:
    return solutions.choose_k(ratios, fraction) - 1


@CHOOSE_K.mistake(
    "> for ≥",
    "When a total equals the fraction, your k is one too large. Is your comparison strict, or do "
    "you round the totals?",
)
def choose_strictly_more(ratios: Vector, fraction: float) -> int:
    return int(np.sum(np.cumsum(ratios) <= fraction)) + 1

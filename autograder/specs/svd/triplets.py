"""The singular value decomposition, from an eigendecomposition."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import orthonormal, rising_cloud, size, spectrum
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.integers import INTEGERS, cut_to_integers, whole
from autograder.specs.pca.fitting import EIGENVECTOR_ROWS, centred, misread
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.rounding import NaNOnlyAt
from labkit.checking.rules.subspaces import Eigenvectors, Orthonormal
from labkit.checking.rules.triplets import SignsAgree
from labkit.checking.rules.values import Close, CloseInMagnitude, CloseUpToSigns
from solutions.arrays import Matrix, Vector

Triplets = tuple[Matrix, Vector, Matrix]
VALUES = "singular values"


def off_centre(rng: Generator, n: int, d: int, s: Vector) -> Matrix:
    """Return data that has the singular values `s` as it stands, and others once centred."""
    U = np.linalg.qr(rng.normal(1, 1, (n, len(s)))).Q
    return (U * s) @ orthonormal(rng, d, len(s)).T


def svd_inputs(rng: Generator) -> Iterator[Input]:
    tall = off_centre(rng, size(rng, 12, 18), d := size(rng, 5, 6), spectrum(rng, d))
    wide = off_centre(rng, n := size(rng, 4, 5), size(rng, 9, 12), spectrum(rng, n))
    # X and -X share XᵀX and XXᵀ, so U and V found apart must clash for one of the two.
    for sign in (1, -1):
        yield Input("tall data", sign * tall, 3)
        yield Input("wide data", sign * wide, 3)
    yield Input("square data, k = d", off_centre(rng, d, d, spectrum(rng, d)), d)
    yield Input("k = 1", off_centre(rng, size(rng, 6, 9), 4, spectrum(rng, 4)), 1)
    low_rank = off_centre(rng, size(rng, 9, 12), 8, spectrum(rng, 2))
    yield Input("low rank, k = rank", low_rank, 2, criterion=VALUES)
    rising = centred(rising_cloud(rng, size(rng, 9, 12), 5))
    yield Input("columns of increasing size", rising, 2, criterion=VALUES)


def svd_rules(given: Input, U: Matrix, s: Vector, V: Matrix) -> dict[str, list[Rule]]:
    X = given.arguments[0]
    in_order = "are not the top {} singular vectors, in decreasing order"
    return {
        VALUES: [Close("s", s)],
        "singular vectors": [
            Orthonormal("V"),
            Eigenvectors("V", X.T @ X, s**2, in_order.format("right")),
            Orthonormal("U"),
            Eigenvectors("U", X @ X.T, s**2, in_order.format("left")),
        ],
        "matching signs": [SignsAgree("U", "V", X)],
    }


def up_to_signs(_: Input, U: Matrix, s: Vector, V: Matrix) -> list[Rule]:
    return [Close("s", s), CloseUpToSigns("U", U), CloseUpToSigns("V", V)]


def same_values(_: Input, U: Matrix, s: Vector, V: Matrix) -> list[Rule]:
    return [Close("s", s)]


SVD_FROM_EIG = Exercise(
    solutions.svd_from_eig,
    returns=("U", "s", "V"),
    section=section("The SVD and the eigendecomposition agree", 4),
    criteria=(
        Criterion(VALUES, forgives_exceptions=True),
        Criterion("singular vectors"),
        Criterion("matching signs", 2, needs="singular vectors"),
    ),
    inputs=svd_inputs,
    rules=svd_rules,
    likeness=up_to_signs,
)


@SVD_FROM_EIG.mistake(
    "clashing signs",
    "U and V are each right alone, but the sign of a column can be chosen only once. "
    "If you found them apart, get one from the other.",
)
def svd_clashing(X: Matrix, k: int) -> Triplets:
    U, s, V = solutions.svd_from_eig(X, k)
    return -U, s, V


@SVD_FROM_EIG.mistake(
    "eigenvalues for singular values",
    "Your s holds the eigenvalues of XᵀX. How are they related to the singular values?",
    likeness=same_values,
)
def svd_squared(X: Matrix, k: int) -> Triplets:
    U, s, V = solutions.svd_from_eig(X, k)
    return U / s, s**2, V


@SVD_FROM_EIG.mistake(
    "divided by n",
    "Your s comes from XᵀX / n. That n belongs to the covariance, not to the SVD.",
    likeness=same_values,
)
def svd_averaged(X: Matrix, k: int) -> Triplets:
    return solutions.svd_from_eig(X / np.sqrt(len(X)), k)


@SVD_FROM_EIG.mistake(
    "centring", "You centred X. Decompose it as it is given.", likeness=same_values
)
def svd_centred(X: Matrix, k: int) -> Triplets:
    return solutions.svd_from_eig(centred(X), k)


@SVD_FROM_EIG.mistake("U not rescaled", "Your U is XV, whose columns are as long as s.")
def svd_unscaled(X: Matrix, k: int) -> Triplets:
    U, s, V = solutions.svd_from_eig(X, k)
    return U * s, s, V


@SVD_FROM_EIG.mistake(
    "Vᵀ for V",
    "Your V has its vectors as rows, as NumPy's Vᵀ does. Here they are columns.",
    likeness=lambda _, U, s, V: [Close("s", s), CloseInMagnitude("V", V)],
)
def svd_transposed(X: Matrix, k: int) -> Triplets:
    U, s, V = solutions.svd_from_eig(X, k)
    return U, s, V.T


@SVD_FROM_EIG.mistake("ascending order", "You have the right triplets, but the weakest is first.")
def svd_ascending(X: Matrix, k: int) -> Triplets:
    U, s, V = solutions.svd_from_eig(X, k)
    return U[:, ::-1], s[::-1], V[:, ::-1]


@SVD_FROM_EIG.mistake(
    "the root of a negative eigenvalue",
    "The NaN comes when XᵀX has eigenvalues of 0, which can round to just below 0. "
    "Do you take square roots before you have picked the top k? NumPy sorts NaN as the largest.",
    likeness=lambda _, U, s, V: [NaNOnlyAt("s", np.full(len(s), True))],
)
def svd_rooted_first(X: Matrix, k: int) -> Triplets:
    values, vectors = np.linalg.eigh(X.T @ X)
    # Rounding at its worst, so that this covers the NaNs of every way of computing them.
    s = np.sqrt(values - 1e-12 * values.max())
    top = np.argsort(s)[::-1][:k]
    return X @ vectors[:, top] / s[top], s[top], vectors[:, top]


eigenvector_rows = SVD_FROM_EIG.mistake(
    *EIGENVECTOR_ROWS, likeness=lambda given, *_: misread("V", given.arguments[0])
)


@eigenvector_rows
def svd_sorted_rows(X: Matrix, k: int) -> Triplets:
    values, vectors = np.linalg.eigh(X.T @ X)
    s, V = np.sqrt(values[::-1][:k]), vectors[::-1][:k].T
    return X @ V / s, s, V


@eigenvector_rows
def svd_sorted_rows_as_rows(X: Matrix, k: int) -> Triplets:
    U, s, V = svd_sorted_rows(X, k)
    return U, s, V.T


@SVD_FROM_EIG.mistake(
    *EIGENVECTOR_ROWS, likeness=lambda given, *_: misread("U", given.arguments[0].T)
)
def svd_sorted_rows_on_the_left(X: Matrix, k: int) -> Triplets:
    return svd_sorted_rows(X.T, k)[::-1]


@SVD_FROM_EIG.new_edition
def integer_svd_inputs(rng: Generator) -> Iterator[Input]:
    yield Input(INTEGERS, whole(off_centre(rng, size(rng, 7, 9), 4, spectrum(rng, 4))), 2)


@cut_to_integers(SVD_FROM_EIG, "U", CloseUpToSigns)
def svd_cut(X: Matrix, k: int) -> Triplets:
    U, s, V = solutions.svd_from_eig(X, k)
    return U.astype(X.dtype), s, V

"""The spec of `product_svd`.

A product too large for any machine would make some machines swap for minutes before they fail.
So the largest input is modest, and has a limit on memory.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises.draws import orthonormal, size, spectrum
from autograder.exercises.spec import Exercise, Input, section
from autograder.specs.svd.triplets import Triplets, same_values, up_to_signs
from labkit.checking.memory import memory_limit
from labkit.checking.properties.svd import TripletsOfProduct
from labkit.checking.recording import Criterion
from labkit.checking.rules.base import Rule
from labkit.checking.rules.random_starts import Breaks
from labkit.checking.rules.subspaces import Orthonormal
from labkit.checking.rules.values import Close, CloseInMagnitude
from solutions.arrays import Matrix, Vector

VALUES, VECTORS, TIES = "singular values", "singular vectors", "equal singular values"
COST = section("What each route costs", 4)


def factors(rng: Generator, n: int, d: int, s: Vector) -> tuple[Matrix, Matrix]:
    """Return A and B, both far from orthonormal, whose product has the singular values `s`."""
    k = len(s)
    skew = (orthonormal(rng, k, k) * np.geomspace(3, 0.7, k)) @ orthonormal(rng, k, k)
    return (orthonormal(rng, n, k) * s) @ skew, orthonormal(rng, d, k) @ np.linalg.inv(skew).T


def product_inputs(rng: Generator) -> Iterator[Input]:
    shapes = {
        "a tall product": (size(rng, 12, 16), size(rng, 6, 8), 3),
        "a wide product": (size(rng, 6, 7), size(rng, 10, 14), 4),
        "a square product": (d := size(rng, 6, 8), d, 3),
        "k = 1": (size(rng, 4, 6), size(rng, 7, 9), 1),
        "k = d": (size(rng, 7, 9), d := size(rng, 3, 5), d),
        "k = n": (n := size(rng, 3, 5), size(rng, 7, 9), n),
    }
    for label, (n, d, k) in shapes.items():
        A, B = factors(rng, n, d, spectrum(rng, k))
        # Both have the same AᵀA and BᵀB, so U and V found apart must clash for one of the two.
        yield Input(label, A, B)
        if k == 1:
            yield Input(label, -A, B)
    large = factors(rng, size(rng, 620, 660), size(rng, 540, 580), spectrum(rng, 3))
    yield Input("a large product, with 1 MB of memory", *large, memory_limit(1))
    for label, repeats in {"some": [1, 3, 1], "all": [4]}.items():
        s = np.repeat(spectrum(rng, len(repeats)), repeats)
        A, B = factors(rng, size(rng, 9, 12), size(rng, 6, 8), s)
        yield Input(f"{label} singular values equal", A, B, criterion=TIES)


def product_rules(given: Input, U: Matrix, s: Vector, V: Matrix) -> dict[str, list[Rule]]:
    A, B = given.arguments[:2]
    vectors = [Orthonormal("U"), Orthonormal("V"), TripletsOfProduct("U", "V", s, A, B)]
    if given.criterion:
        return {given.criterion: [Close("s", s), *vectors]}
    return {VALUES: [Close("s", s)], VECTORS: vectors}


PRODUCT_SVD = Exercise(
    solutions.product_svd,
    returns=("U", "s", "V"),
    section=section("The SVD and the eigendecomposition agree", 4),
    criteria=(Criterion(VALUES, 2), Criterion(VECTORS, 5, VALUES), Criterion(TIES, 1, VECTORS)),
    inputs=product_inputs,
    rules=product_rules,
    likeness=same_values,
)


@PRODUCT_SVD.mistake(
    "a large array",
    "Your function needs too much memory. Does it form ABᵀ or AAᵀ, or ask for a square factor? "
    "`np.linalg.svd` returns one unless `full_matrices=False`, and `scipy.linalg.qr` does unless "
    '`mode="economic"`.',
    COST,
)
def product_formed(A: Matrix, B: Matrix) -> Triplets:
    product = A @ B.T
    return solutions.product_svd(product @ np.linalg.pinv(B).T, B)


@PRODUCT_SVD.mistake(
    "singular values multiplied",
    "Your s holds the products of the singular values of A and of B. Write both SVDs into ABᵀ: "
    "is the matrix in the middle diagonal?",
)
def product_of_values(A: Matrix, B: Matrix) -> Triplets:
    left, right = (np.linalg.svd(M, full_matrices=False) for M in (A, B))
    return left.U, left.S * right.S, right.U


@PRODUCT_SVD.mistake(
    "columns only rescaled",
    "Your s holds the products of the lengths of the columns. Those are singular values only if "
    "the columns are perpendicular.",
)
def product_of_lengths(A: Matrix, B: Matrix) -> Triplets:
    a, b = np.linalg.norm(A, axis=0), np.linalg.norm(B, axis=0)
    order = np.argsort(-a * b)
    return (A / a)[:, order], (a * b)[order], (B / b)[:, order]


misplaced_transpose = PRODUCT_SVD.mistake(
    "a misplaced transpose",
    "It looks as if your small matrix has a transpose missing, or in the wrong place. "
    "Transposing a product reverses its order.",
)


@misplaced_transpose
def product_untransposed(A: Matrix, B: Matrix) -> Triplets:
    Q, R = np.linalg.qr(B)
    return solutions.product_svd(A, Q @ R.T)


@misplaced_transpose
def product_transposed_first(A: Matrix, B: Matrix) -> Triplets:
    Q, R = np.linalg.qr(A)
    return product_untransposed(Q @ R.T, B)


@PRODUCT_SVD.mistake(
    "eigenvalues for singular values", "Your s holds the squares of the singular values."
)
def product_squared(A: Matrix, B: Matrix) -> Triplets:
    U, s, V = solutions.product_svd(A, B)
    return U, s**2, V


@PRODUCT_SVD.mistake("ascending order", "You have the right values, but the smallest is first.")
def product_ascending(A: Matrix, B: Matrix) -> Triplets:
    U, s, V = solutions.product_svd(A, B)
    return U[:, ::-1], s[::-1], V[:, ::-1]


@PRODUCT_SVD.mistake(
    "clashing signs",
    "U and V are each right alone, but their signs do not agree. If you found them apart, get "
    "one from the other.",
    likeness=up_to_signs,
)
def product_clashing(A: Matrix, B: Matrix) -> Triplets:
    U, s, V = solutions.product_svd(A, B)
    return -U, s, V


@PRODUCT_SVD.mistake(
    "Vᵀ for V",
    "Your V has its vectors as rows, as NumPy's Vᵀ does. Here they are columns.",
    likeness=lambda _, U, s, V: [Close("s", s), CloseInMagnitude("V", V)],
)
def product_transposed(A: Matrix, B: Matrix) -> Triplets:
    U, s, V = solutions.product_svd(A, B)
    return U, s, V.T


def only_v_is_wrong(given: Input, U: Matrix, s: Vector, _: Matrix) -> list[Rule]:
    right = CloseInMagnitude("V", solutions.product_svd(*given.arguments[:2])[2])
    return [Close("s", s), CloseInMagnitude("U", U), Orthonormal("V"), Breaks.of(right)]


@PRODUCT_SVD.mistake(
    "the wrong basis for V",
    "Your s and U are right and your V is orthonormal, but its columns are not the singular "
    "vectors. The third result of `np.linalg.svd` is a transpose: did you allow for that?",
    likeness=only_v_is_wrong,
)
def product_mixed(A: Matrix, B: Matrix) -> Triplets:
    U, s, V = solutions.product_svd(A, B)
    return U, s, np.roll(V, 1, axis=1)


@PRODUCT_SVD.mistake(
    "not orthogonal in a tie",
    "When singular values are equal, your vectors are not orthonormal. `np.linalg.eig` may then "
    "return any basis, while `eigh` and `svd` return an orthonormal one.",
    likeness=lambda _, U, s, V: [Close("s", s), Breaks.of(Orthonormal("U"))],
)
def product_skewed_ties(A: Matrix, B: Matrix) -> Triplets:
    U, s, V = solutions.product_svd(A, B)
    mixing = np.triu(np.isclose(s[:, None], s))
    mixing = mixing / np.linalg.norm(mixing, axis=0)
    return U @ mixing, s, V @ mixing

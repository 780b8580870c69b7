"""Time the fitters of `solutions` beside scikit-learn, each with its own default settings.

Run `python -m benchmarks.fitters`, or pick rows: `python -m benchmarks.fitters k-means --scale 1`.
scikit-learn needs minutes for the two topic models at ten times the rows: `--quick` omits those.
Only fitting is timed. One function scores both results, and a lower objective is better.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from statistics import fmean, geometric_mean
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse, vstack
from scipy.special import digamma
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, PCA, LatentDirichletAllocation
from sklearn.exceptions import ConvergenceWarning

import solutions
from labkit import datasets
from solutions.arrays import Matrix
from solutions.fitters.plsa import share_counts
from solutions.fitters.validation import Data

Fit = Callable[[Data, int, int], Any]  # (X, k, seed) -> what the objective needs
BORROWED = 0.2  # the share of a synthetic row that comes from a second real row
REPEAT_SECONDS = 1.0  # quick fits are repeated for this long, and the best time counts


class Method(NamedTuple):
    ours: Fit
    theirs: Fit
    objective: Callable[[Data, Any], float]
    n_seeds: int = 1


def pca_error(X: Matrix, W: Matrix) -> float:
    return float(solutions.subspace_loss(X - X.mean(axis=0), W).sum())


def kmeans_error(X: Matrix, M: Matrix) -> float:
    return solutions.kmeans_objective(X, solutions.assign_clusters(X, M), M)


def kl_error(X: Data, factors: tuple[Matrix, Matrix]) -> float:
    Z, W = factors
    # scikit-learn rounds small entries to 0; like its own loss, do not charge it infinity.
    misfit, _ = share_counts(X, Z + 1e-12, W + 1e-12)
    return float(misfit - X.sum() + Z.sum(axis=0) @ W.sum(axis=0))


def lda_error(X: Data, lam: Matrix) -> float:
    """Return minus scikit-learn's own evidence lower bound for the topics lam."""
    judge = LatentDirichletAllocation(len(lam), max_iter=1).fit(X[:1])
    judge.components_ = lam = np.ascontiguousarray(lam)
    judge.exp_dirichlet_component_ = np.exp(digamma(lam) - digamma(lam.sum(axis=1))[:, None])
    return -judge.score(X)


def their_nmf(X: Data, k: int, seed: int, **options: str) -> tuple[Matrix, Matrix]:
    model = NMF(k, random_state=seed, **options)
    return model.fit_transform(X), model.components_.T


EXACT_PCA = Method(
    lambda X, k, seed: solutions.exact_pca(X, k).W,
    lambda X, k, seed: PCA(k, random_state=seed).fit(X).components_.T,
    pca_error,
)
METHODS = {
    "pca-tall": EXACT_PCA,
    "pca-wide": EXACT_PCA,
    "pca-square": EXACT_PCA,
    "pca-randomised": Method(
        lambda X, k, seed: solutions.randomized_pca(X, k, rng=seed).W,
        lambda X, k, seed: PCA(k, svd_solver="randomized", random_state=seed).fit(X).components_.T,
        pca_error,
    ),
    # The time and the local minimum both depend on the start, so take the mean over seeds.
    "k-means": Method(
        lambda X, k, seed: solutions.fit_kmeans(X, k, rng=seed).M,
        lambda X, k, seed: KMeans(k, random_state=seed).fit(X).cluster_centers_,
        kmeans_error,
        n_seeds=100,
    ),
    "nmf": Method(
        lambda X, k, seed: solutions.fit_nmf(X, k, rng=seed)[:2],
        their_nmf,
        lambda X, factors: solutions.factorization_error(X, factors[0], factors[1].T),
    ),
    "kl-nmf": Method(
        lambda X, k, seed: solutions.fit_kl_nmf(X, k, rng=seed)[:2],
        partial(their_nmf, solver="mu", beta_loss="kullback-leibler"),
        kl_error,
    ),
    "lda": Method(
        lambda X, k, seed: solutions.fit_lda(X, k, rng=seed).lam,
        lambda X, k, seed: LatentDirichletAllocation(k, random_state=seed).fit(X).components_,
        lda_error,
    ),
}


def two_authors() -> Matrix:
    counts, _ = solutions.count_matrix(datasets.load_two_authors()[0])
    return solutions.standardize(solutions.tfidf(counts))


class Row(NamedTuple):
    method: str
    data: str
    scale: int
    k: int


LOADERS: dict[str, Callable[[], Data]] = {
    "digits": lambda: datasets.load_digits()[0],
    "two authors": two_authors,
    "ratings": lambda: np.nan_to_num(datasets.load_ratings()[0]),  # an unrated film counts as 0
    "faces": lambda: datasets.load_faces()[0],
    "face crops": datasets.load_face_crops,
    "encyclopedia": lambda: datasets.load_encyclopedia().counts,
}


def both_scales(method: str, data: str, k: int) -> list[Row]:
    return [Row(method, data, scale, k) for scale in (1, 10)]


ROWS = [
    *both_scales("pca-tall", "digits", 21),
    *both_scales("pca-wide", "two authors", 10),
    # No data set is nearly square at both scales.
    Row("pca-square", "ratings", 1, 20),
    Row("pca-square", "faces", 10, 49),
    *both_scales("pca-randomised", "faces", 20),
    *both_scales("k-means", "digits", 10),
    *both_scales("nmf", "face crops", 49),
    *both_scales("kl-nmf", "encyclopedia", 20),
    *both_scales("lda", "encyclopedia", 20),
]


def is_slow(row: Row) -> bool:
    return row.data == "encyclopedia" and row.scale > 1


def enlarge(X: Data, scale: int) -> Data:
    """Return X and scale - 1 synthetic copies, whose rows each blend two real rows at random."""
    rng = np.random.default_rng(0)

    def portion(A: Data, share: float) -> Data:
        if not issparse(A):
            return A * share * rng.uniform(0.8, 1.2, A.shape)
        kept = rng.binomial(A.data.astype(int), share).astype(float)
        return csr_array((kept, A.indices, A.indptr), shape=A.shape)

    copies = [
        portion(X, 1 - BORROWED) + portion(X[rng.permutation(X.shape[0])], BORROWED)
        for _ in range(scale - 1)
    ]
    return vstack([X, *copies], format="csr") if issparse(X) else np.vstack([X, *copies])


def measure(
    fit: Fit, method: Method, X: Data, k: int, clock: Callable[[], float]
) -> tuple[float, float]:
    """Return the seconds for one fit and its objective, both averaged over the seeds."""
    times: list[float] = []
    while sum(times) < REPEAT_SECONDS:
        start = clock()
        results = [fit(X, k, seed) for seed in range(method.n_seeds)]
        times.append(clock() - start)
    return min(times) / method.n_seeds, fmean(method.objective(X, result) for result in results)


def print_row(row: Row, clock: Callable[[], float]) -> float:
    """Measure one row of the table, print it and return its speed-up."""
    name, data_name, scale, k = row
    method, X = METHODS[name], enlarge(LOADERS[data_name](), scale)
    their_time, their_loss = measure(method.theirs, method, X, k, clock)
    our_time, our_loss = measure(method.ours, method, X, k, clock)
    print(
        f"| {name} | {data_name} ×{scale} | {X.shape[0]}×{X.shape[1]} | {k} "
        f"| {their_time:.3g} | {our_time:.3g} | {their_time / our_time:.2f}× "
        f"| {their_loss:.7g} | {our_loss:.7g} | {our_loss / their_loss:.5f} |",
        flush=True,
    )
    return their_time / our_time


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", help=f"any of {', '.join(METHODS)} (default: all)")
    parser.add_argument("--scale", type=int, choices=(1, 10), help="one size only (default: both)")
    parser.add_argument("--quick", action="store_true", help="omit the two slowest rows")
    parser.add_argument("--cpu", action="store_true", help="measure CPU time, not wall time")
    args = parser.parse_args(argv)
    if unknown := set(args.methods) - set(METHODS):
        parser.error(f"unknown method: {', '.join(sorted(unknown))}")
    rows = [
        row
        for row in ROWS
        if row.method in (args.methods or METHODS)
        and args.scale in (None, row.scale)
        and not (args.quick and is_slow(row))
    ]
    if not rows:
        parser.error("these options leave no row")
    warnings.simplefilter("ignore", ConvergenceWarning)
    print(
        "| method | data | shape | k | scikit-learn, s | ours, s | speed-up "
        "| their objective | our objective | ours ÷ theirs |\n" + "|---" * 10 + "|"
    )
    clock = time.process_time if args.cpu else time.perf_counter
    ratios = [print_row(row, clock) for row in rows]
    print(f"\nGeometric mean {geometric_mean(ratios):.2f}×; lowest {min(ratios):.2f}×.")


if __name__ == "__main__":
    main()

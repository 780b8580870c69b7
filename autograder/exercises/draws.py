"""Random inputs with the properties that expose mistakes, and none that trouble a sound method."""

import numpy as np
from numpy.random import Generator


def size(rng: Generator, low: int, high: int) -> int:
    """Return a whole number from `low` to `high`, so that shapes differ between courses."""
    return int(rng.integers(low, high, endpoint=True))


def orthonormal(rng: Generator, d: int, k: int) -> np.ndarray:
    """Return a d×k matrix with orthonormal columns."""
    return np.linalg.qr(rng.normal(size=(d, k))).Q


def offset(rng: Generator, d: int) -> np.ndarray:
    """Return a mean whose entries are far from 0, and of both signs."""
    return rng.permutation(np.resize([1, -1], d)) * rng.uniform(2, 6, d)


def spectrum(rng: Generator, rank: int) -> np.ndarray:
    """Return decreasing singular values with clear gaps between them."""
    return rng.uniform(8, 14) * np.cumprod(rng.uniform(0.65, 0.85, rank))


def cloud(rng: Generator, n: int, d: int, singular_values: np.ndarray | None = None) -> np.ndarray:
    """Return off-centre data that, once centred, has these singular values (by default, gaps)."""
    s = spectrum(rng, min(n - 1, d)) if singular_values is None else singular_values
    return (centred_scores(rng, n, len(s)) * s) @ orthonormal(rng, d, len(s)).T + offset(rng, d)


def rising_cloud(rng: Generator, n: int, d: int) -> np.ndarray:
    """Return tall, off-centre data whose spectrum `np.linalg.eig` gives in the wrong order."""
    while True:
        near_axes = np.linalg.qr(np.eye(d) + 0.01 * rng.normal(size=(d, d))).Q
        Xc = (centred_scores(rng, n, d) * spectrum(rng, d)[::-1]) @ near_axes.T
        if np.linalg.eig(Xc.T @ Xc).eigenvalues.argmax() != 0:
            return Xc + offset(rng, d)


def centred_scores(rng: Generator, n: int, k: int) -> np.ndarray:
    """Return k < n orthonormal columns, each with mean 0."""
    scores = rng.normal(size=(n, k))
    return np.linalg.qr(scores - scores.mean(axis=0)).Q

"""Random models of probabilistic PCA."""

from numpy.random import Generator

from autograder.exercises.draws import offset
from solutions.arrays import Matrix, Vector


def model(rng: Generator, d: int, k: int) -> tuple[Vector, Matrix, float]:
    """Return (b, W, tau2). W is not orthogonal, and tau2 is far from its own square root."""
    tau2 = rng.uniform(0.3, 0.6) if rng.random() < 0.5 else rng.uniform(1.8, 3)
    return offset(rng, d), rng.normal(size=(d, k)) + 0.5, tau2


def example(rng: Generator, b: Vector, W: Matrix, tau2: float) -> Vector:
    return b + W @ rng.normal(size=len(W.T)) + tau2**0.5 * rng.normal(size=len(b))

"""The bound behind every rule about random results."""

import numpy as np


def surprise(seen: np.ndarray, expected: np.ndarray | float, trials: int) -> np.ndarray:
    """Return the exponent of the Chernoff–Hoeffding bound, negative where `seen` falls short.

    An average of independent values in [0, 1] is this far to one side of its expectation with
    probability at most exp(-|surprise|).
    """
    p, q = np.clip(seen, 1e-15, 1 - 1e-15), np.clip(expected, 1e-15, 1 - 1e-15)
    divergence = p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q))
    return np.sign(p - q) * trials * divergence

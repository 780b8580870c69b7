"""The special functions that the assignments need, so that NumPy is enough to do them."""

import math

import numpy as np
from numpy.typing import ArrayLike

__all__ = ["digamma", "gammaln"]

_SHIFT = 10  # from here on, the series below is right to about 15 digits
_STEPS = np.arange(_SHIFT, dtype=float)
_SERIES = [1 / 12, -691 / 32760, 1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12]


def digamma(x: ArrayLike) -> np.ndarray:
    """Return ψ(x), the derivative of ln Γ(x), for each entry. It is NaN unless x > 0."""
    small = np.where(np.asarray(x) > 0, x, np.nan)
    large = small + _SHIFT
    # ψ(x + 1) = ψ(x) + 1/x leads from x to where the asymptotic series is accurate.
    steps = (1 / np.add.outer(small, _STEPS)).sum(axis=-1)
    series, inverse = 0.0, 1 / large
    square = inverse * inverse
    for coefficient in _SERIES:  # On short arrays, `np.polyval` takes twice as long.
        series = (series + coefficient) * square
    return np.log(large) - 0.5 * inverse - series - steps


def gammaln(x: ArrayLike) -> np.ndarray:
    """Return ln Γ(x) for each entry x > 0."""
    return np.vectorize(math.lgamma, otypes=[float])(x)[()]

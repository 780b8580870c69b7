"""Turn a figure of `labkit.draw` into JSON, for the page to draw."""

import base64
import math
from typing import Any

import numpy as np


def plain_figure(kind: str, figure: dict[str, Any]) -> dict[str, Any]:
    return {"kind": kind} | {name: _plain(value) for name, value in figure.items()}


def _plain(value: Any) -> Any:
    """A dict becomes a list of pairs, because JavaScript would sort keys such as "10" and "2"."""
    match value:
        case np.ndarray(ndim=3):
            opaque = np.dstack([value, np.full(value.shape[:2], 255, np.uint8)])
            return {"shape": value.shape[:2], "pixels": base64.b64encode(opaque.tobytes()).decode()}
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case dict():
            return [[str(label), _plain(item)] for label, item in value.items()]
        case list() | tuple():
            return list(map(_plain, value))
        case float():
            return value if math.isfinite(value) else None
    return value if isinstance(value, int) else str(value)

"""Four kinds of figure for the closing parts of the assignments. Each call shows one figure.

They take plain arrays, and load matplotlib only to draw. So an assignment runs on NumPy alone, and
without matplotlib it only lacks its figures. An assignment's web page draws them itself.
"""

import contextlib
import importlib.util
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

__all__ = ["bars", "lines", "pictures", "points"]

Painter = Callable[[str, dict[str, Any]], None]  # takes a figure's kind and its parts


def lines(
    curves: Mapping[str, tuple[ArrayLike, ArrayLike]],
    title: str,
    xlabel: str,
    ylabel: str,
    levels: Mapping[str, float] | None = None,
    log: str = "",
) -> None:
    """Draw a labelled curve for each (x, y), and a dotted horizontal line for each of `levels`.

    `log` names the axes with a logarithmic scale: "x", "y" or "xy".
    """
    arrays = {label: (_real(x).ravel(), _real(y).ravel()) for label, (x, y) in curves.items()}
    words = {"title": title, "xlabel": xlabel, "ylabel": ylabel}
    _show("lines", curves=arrays, levels=dict(levels or {}), log=log, **words)


def points(
    groups: Mapping[str, ArrayLike],
    title: str,
    xlabel: str,
    ylabel: str,
    names: Mapping[str, ArrayLike] | None = None,
    equal: bool = False,
) -> None:
    """Draw each group's n×2 points with its own marker, and write each of `names` at its point.

    With `equal`, a unit is as long on both axes.
    """
    arrays = {label: _real(Z).reshape(-1, 2) for label, Z in groups.items()}
    places = {name: _real(point).ravel() for name, point in (names or {}).items()}
    words = {"title": title, "xlabel": xlabel, "ylabel": ylabel}
    _show("points", groups=arrays, names=places, equal=equal, **words)


def bars(lengths: Mapping[str, Any], title: str, xlabel: str) -> None:
    """Draw a labelled horizontal bar for each number, from the top down."""
    numbers = {label: _real(length).item() for label, length in lengths.items()}
    _show("bars", lengths=numbers, title=title, xlabel=xlabel)


def pictures(
    rows: Mapping[str, ArrayLike],
    shape: tuple[int, int],
    title: str,
    columns: Sequence[str] = (),
    limits: tuple[float, float] | None = None,
    signed: Sequence[str] = (),
) -> None:
    """Draw a labelled row of pictures for each matrix, which has one picture a row. NaN is orange.

    `limits` are the values of black and of white: (16, 0) suits the digits. By default they are
    each picture's own. The rows named in `signed` are blue above zero and red below.
    """
    coloured = {
        label: [_coloured(one, limits, label in signed) for one in _real(row).reshape(-1, *shape)]
        for label, row in rows.items()
    }
    _show("pictures", rows=coloured, columns=list(columns), title=title)


def _real(values: ArrayLike) -> np.ndarray:
    """A right answer may return lists, an np.matrix or complex numbers with no imaginary part."""
    return np.asarray(values).real.astype(float)


def _coloured(picture: np.ndarray, limits: tuple[float, float] | None, signed: bool) -> np.ndarray:
    """Return each pixel's red, green and blue, from 0 to 255."""
    is_known = np.isfinite(picture)
    known = picture[is_known] if is_known.any() else np.zeros(1)
    if signed:
        peak = np.abs(known).max() or 1
        place = (picture + peak) / (2 * peak)
        scale = np.array([(204, 51, 17), (255, 255, 255), (0, 114, 178)])
    else:
        black, white = limits or (known.min(), known.max())
        place = (picture - black) / (white - black or 1)
        scale = np.array([(0, 0, 0), (255, 255, 255)])
    stops = np.linspace(0, 1, len(scale))
    colours = np.stack([np.interp(place, stops, channel) for channel in scale.T], axis=-1)
    return np.where(is_known[..., None], colours, (230, 159, 0)).round().astype(np.uint8)


def _with_matplotlib(kind: str, figure: dict[str, Any]) -> None:
    if not importlib.util.find_spec("matplotlib"):
        print(f"To see the figure “{figure['title']}”, install matplotlib.")
        return
    from labkit import draw_with_matplotlib

    draw_with_matplotlib.show(kind, figure)


_painters: list[Painter] = [_with_matplotlib]


@contextlib.contextmanager
def shown_by(painter: Painter) -> Iterator[None]:
    _painters.append(painter)
    try:
        yield
    finally:
        _painters.pop()


def _show(kind: str, **figure: Any) -> None:
    _painters[-1](kind, figure)

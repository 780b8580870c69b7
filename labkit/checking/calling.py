"""The half of a check that runs beside the student's code: make the call, report plain values."""

import contextlib
import copy
import io
import numbers
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TextIO

import numpy as np

from labkit.checking.memory import limited, without_limit
from labkit.checking.raising import describe
from labkit.checking.watching import packages_entered

OFF_LIMITS = {"sklearn": "scikit-learn", "solutions": "the `solutions` package"}
MAX_ITEMS = 100_000
MAX_NESTING = 8

# One of {"results": [one a call]}, {"changed": position of the argument}, {"used": package},
# {"error": type, "message": …, "line": …, "code": …, "function": …} or {"undefined": True}.
# An error comes with "stub", the name of a function, if that function is not written yet.
# Repeated calls that return arrays of one form give one array, with a row for each call.
# Results come with "rng_unused" if a generator was given and nothing was drawn from it.
Reply = dict[str, Any]


def seeded_rng(seed: int, restarts: bool = False) -> dict[str, int]:
    """Return what stands for a `numpy.random.Generator` among the arguments of a call.

    If it `restarts`, each of an input's repeated calls gets it in the same state.
    """
    return {"rng": int(seed)} | ({"restarts": True} if restarts else {})


def is_rng(argument: Any) -> bool:
    return isinstance(argument, dict) and argument.keys() - {"restarts"} == {"rng"}


def is_restarting(argument: Any) -> bool:
    return is_rng(argument) and "restarts" in argument


def off_limits(allows: Sequence[str]) -> set[str]:
    """Return the packages that an answer must not use. No spec can allow `solutions`."""
    return (OFF_LIMITS.keys() - set(allows)) | {"solutions"}


def call(
    function: Any,
    arguments: Sequence[Any],
    repeat: int = 1,
    prints: TextIO | None = None,
    allows: Sequence[str] = (),
) -> Reply:
    """Call a student's function `repeat` times, watching for packages that are off limits."""
    if not callable(function):
        return {"undefined": True}
    barred = off_limits(allows)
    # Watching slows loops down, so it waits until there is something to watch for.
    if sys.modules.keys().isdisjoint(barred):
        reply = call_unwatched(function, arguments, repeat, prints, allows)
        if sys.modules.keys().isdisjoint(barred):
            return reply
    with packages_entered() as entered:
        reply = call_unwatched(function, arguments, repeat, prints, allows)
    used = sorted(entered & barred)
    return {"used": used[0]} if used else reply


def call_unwatched(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    repeat: int,
    prints: TextIO | None = None,
    allows: Sequence[str] = (),
) -> Reply:
    """Call `function` on copies of the arguments, without warnings. It prints only to `prints`."""
    limit, arguments = limited(arguments), without_limit(arguments)
    given, results = [fresh(argument) for argument in arguments], []
    restarting = [position for position, one in enumerate(arguments) if is_restarting(one)]
    try:
        with _diverted(prints or _Discard()), limit:
            for _ in range(repeat):
                for position in restarting:
                    given[position] = fresh(arguments[position])
                results.append(plain(function(*given)))
    except (Exception, SystemExit) as error:
        if isinstance(error, ImportError) and (error.name or "").split(".")[0] in off_limits(
            allows
        ):
            return {"used": str(error.name).split(".")[0]}
        return describe(error, function)
    for position, (before, after) in enumerate(zip(arguments, given, strict=True)):
        if _changed(before, after):
            return {"changed": position}
    reply = {"results": _stacked(results)}
    return reply | {"rng_unused": True} if any(map(_unused_rng, arguments, given)) else reply


def plain(value: Any, depth: int = 0) -> Any:
    """Strip the container from a result, leaving numeric arrays, numbers, text and lists."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, str):
        return str(value)
    if hasattr(value, "toarray"):
        value = value.toarray()
    if np.ma.is_masked(value):
        value = np.ma.filled(value.astype(float), np.nan)
    if hasattr(value, "__array__") or isinstance(value, complex):
        array = np.array(value)
        if array.dtype.kind in "biufc":
            return array
        value = array.tolist()
        if array.ndim == 0 and isinstance(value, str):
            return value
    if isinstance(value, numbers.Number):
        return float(value)  # type: ignore[arg-type]
    if isinstance(value, Iterable) and depth < MAX_NESTING:
        return [plain(item, depth + 1) for item in islice(value, MAX_ITEMS)]
    return {"unreadable": True}


def fresh(argument: Any) -> Any:
    """Return a recorded argument as an answer gets it: a copy, or a new generator."""
    if is_rng(argument):
        return np.random.default_rng(argument["rng"])
    return copy.deepcopy(argument)


def _stacked(results: list[Any]) -> list[Any] | np.ndarray:
    """One array is much quicker to send and to read than hundreds of small ones."""
    if len(results) == 1 or not all(isinstance(one, np.ndarray) and one.ndim for one in results):
        return results
    forms = {(result.shape, result.dtype) for result in results}
    return np.array(results) if len(forms) == 1 else results


def _unused_rng(before: Any, after: Any) -> bool:
    if not isinstance(after, np.random.Generator):
        return False
    used: Any = after.bit_generator
    spawned = hasattr(used, "spawn") and used.seed_seq.n_children_spawned  # since NumPy 1.25
    return used.state == fresh(before).bit_generator.state and not spawned


def _changed(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        # The bytes are much quicker to compare, and they nearly always settle it.
        has_same_form = (before.shape, before.dtype) == (after.shape, after.dtype)
        is_same = has_same_form and before.tobytes() == after.tobytes()
        return not (is_same or np.array_equal(before, after, equal_nan=True))
    return isinstance(before, list) and plain(before) != plain(after)


@contextlib.contextmanager
def _diverted(prints: TextIO) -> Iterator[None]:
    with (
        contextlib.redirect_stdout(prints),
        contextlib.redirect_stderr(prints),
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
    ):
        warnings.simplefilter("ignore")
        yield


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)

"""The half of a check that runs beside the student's code: make the call, report plain values."""

import contextlib
import copy
import io
import numbers
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

OFF_LIMITS = {"sklearn": "scikit-learn", "solutions": "the `solutions` package"}
MAX_ITEMS = 100_000
MAX_NESTING = 8

# One of {"results": [one a call]}, {"changed": position of the argument}, {"used": package},
# {"error": type, "message": …, "line": …, "code": …} or {"undefined": True}.
# Results come with "rng_unused" if a generator was given and nothing was drawn from it.
Reply = dict[str, Any]


def seeded_rng(seed: int) -> dict[str, int]:
    """Return what stands for a `numpy.random.Generator` among the arguments of a call."""
    return {"rng": int(seed)}


def call(function: Any, arguments: Sequence[Any], repeat: int = 1) -> Reply:
    """Call a student's function `repeat` times, watching for packages that are off limits."""
    if not callable(function):
        return {"undefined": True}
    # Watching slows loops down, so it waits until there is something to watch for.
    if OFF_LIMITS.keys().isdisjoint(sys.modules):
        reply = call_unwatched(function, arguments, repeat)
        if OFF_LIMITS.keys().isdisjoint(sys.modules):
            return reply
    with _packages_entered() as entered:
        reply = call_unwatched(function, arguments, repeat)
    used = sorted(entered & OFF_LIMITS.keys())
    return {"used": used[0]} if used else reply


def call_unwatched(function: Callable[..., Any], arguments: Sequence[Any], repeat: int) -> Reply:
    """Call `function` on copies of the arguments, with its prints and warnings silenced."""
    given = [_fresh(argument) for argument in arguments]
    try:
        with _silence():
            results = [plain(function(*given)) for _ in range(repeat)]
    except (Exception, SystemExit) as error:
        if isinstance(error, ImportError) and (error.name or "").split(".")[0] in OFF_LIMITS:
            return {"used": str(error.name).split(".")[0]}
        return _describe(error, function)
    for position, (before, after) in enumerate(zip(arguments, given, strict=True)):
        if _changed(before, after):
            return {"changed": position}
    unused = any(map(_unused_rng, arguments, given))
    return {"results": results, "rng_unused": True} if unused else {"results": results}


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


def _fresh(argument: Any) -> Any:
    if isinstance(argument, dict) and argument.keys() == {"rng"}:
        return np.random.default_rng(argument["rng"])
    return copy.deepcopy(argument)


def _unused_rng(before: Any, after: Any) -> bool:
    if not isinstance(after, np.random.Generator):
        return False
    used: Any = after.bit_generator
    return used.state == _fresh(before).bit_generator.state and not used.seed_seq.n_children_spawned


def _changed(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return not np.array_equal(before, after, equal_nan=True)
    return isinstance(before, list) and plain(before) != plain(after)


def _describe(error: BaseException, function: Callable[..., Any]) -> Reply:
    """Name the error and the last line of the student's own that it passed through."""
    reply: Reply = {"error": type(error).__name__, "message": str(error)[:300]}
    home = getattr(function, "__globals__", None)
    frames = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in frames if frame.f_globals is home]
    if own:
        (last,) = traceback.StackSummary.extract(iter(own[-1:]))
        reply |= {"line": last.lineno, "code": last.line}
    return reply


@contextlib.contextmanager
def _silence() -> Iterator[None]:
    with (
        contextlib.redirect_stdout(_Discard()),
        contextlib.redirect_stderr(_Discard()),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


@contextlib.contextmanager
def _packages_entered() -> Iterator[set[str]]:
    """Collect the top-level packages whose functions run, leaving out the work of an import."""
    entered: set[str] = set()
    importing: list[FrameType] = []

    def note(frame: FrameType, event: str, _: Any) -> None:
        if importing:
            if event == "return" and frame is importing[0]:
                importing.clear()
        elif event == "call":
            module = str(frame.f_globals.get("__name__"))
            if "importlib" in module:
                importing.append(frame)
            entered.add(module.partition(".")[0])

    previous = sys.getprofile()
    sys.setprofile(note)
    try:
        yield entered
    finally:
        sys.setprofile(previous)

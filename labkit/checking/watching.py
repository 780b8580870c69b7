"""Find out which packages an answer runs, in its own thread and in any that works for it."""

import contextlib
import functools
import sys
import threading
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

# A pool may have started its threads before the watch, so the work that it is given is watched.
_POOL_METHODS = {
    ("concurrent.futures.thread", "ThreadPoolExecutor"): ["submit"],
    ("multiprocessing.pool", "ThreadPool"): [
        *("apply_async", "imap", "imap_unordered"),
        *("map", "map_async", "starmap", "starmap_async"),
    ],
}


@contextlib.contextmanager
def packages_entered() -> Iterator[set[str]]:
    """Collect the top-level packages whose functions run, leaving out the work of an import."""
    watch = _Watch()
    with contextlib.ExitStack() as undo:
        undo.callback(watch.end)
        for (module, name), methods in _POOL_METHODS.items():
            if pool := getattr(sys.modules.get(module), name, None):
                for method in methods:
                    original = getattr(pool, method)
                    undo.callback(setattr, pool, method, original)
                    setattr(pool, method, watch.handing_over(original))
        undo.callback(threading.setprofile, threading.getprofile())
        threading.setprofile(lambda *event: watch.start_here()(*event))
        with watch.here():
            yield watch.entered


class _Watch:
    def __init__(self) -> None:
        self.entered: set[str] = set()
        self._ended = False

    def end(self) -> None:
        self._ended = True

    def start_here(self) -> Callable[[FrameType, str, Any], None]:
        """Watch the present thread, and return its profile function."""
        entered = self.entered
        importing: list[FrameType] = []

        def note(frame: FrameType, event: str, _: Any) -> None:
            if importing:
                if event == "return" and frame is importing[0]:
                    importing.clear()
            elif event == "call":
                if self._ended:  # in a thread that outlives the watch
                    sys.setprofile(None)
                    return
                module = str(frame.f_globals.get("__name__"))
                if "importlib" in module:
                    importing.append(frame)
                entered.add(module.partition(".")[0])

        sys.setprofile(note)
        return note

    @contextlib.contextmanager
    def here(self) -> Iterator[None]:
        previous = sys.getprofile()
        self.start_here()
        try:
            yield
        finally:
            sys.setprofile(previous)

    def handing_over(self, method: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap a pool's method, whose first argument is the function that a worker will call."""

        def hand_over(pool: Any, /, *arguments: Any, **options: Any) -> Any:
            work, *rest = arguments or [options.pop("func")]
            return method(pool, functools.partial(self._run, work), *rest, **options)

        return hand_over

    def _run(self, work: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        with self.here():
            return work(*arguments, **options)

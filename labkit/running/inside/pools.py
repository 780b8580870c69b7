"""The grader closes shared memory, which `multiprocessing` needs for every lock."""

import multiprocessing.context
import multiprocessing.pool
import multiprocessing.synchronize
import threading
from typing import Any, NoReturn


class _ThreadContext(multiprocessing.context.BaseContext):
    Lock: Any = staticmethod(threading.Lock)


def allow_threads_only() -> None:
    """Make a pool of threads work without shared memory, and a pool of processes say why not."""
    multiprocessing.pool.ThreadPool.__init__ = _start_threads  # type: ignore[method-assign]
    multiprocessing.synchronize.SemLock.__init__ = _refuse  # type: ignore[method-assign]


def _start_threads(
    self: Any, processes: int | None = None, initializer: Any = None, initargs: Any = ()
) -> None:
    multiprocessing.pool.Pool.__init__(
        self, processes, initializer, initargs, None, _ThreadContext()
    )


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise PermissionError("The grader cannot run a pool of processes. Use threads, or a loop.")

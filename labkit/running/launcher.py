"""How a child is started. `Fresh` starts a new Python for each, which works on every system."""

import contextlib
import signal
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Protocol

import psutil

from labkit.running import scratch
from labkit.running.interpreter import Interpreter


class Launcher(Protocol):
    """Has one child at a time, and gives a socket that leads to it."""

    interpreter: Interpreter

    def root(self) -> contextlib.AbstractContextManager[Path]: ...
    def start(self) -> socket.socket: ...
    def pids(self) -> list[int]: ...
    def has_ended(self) -> bool: ...
    def interrupt(self) -> bool: ...
    def end(self) -> int: ...
    def close(self) -> None: ...


class Fresh:
    """The grader's end of `inside.fresh`. It uses only what macOS and Windows both have."""

    def __init__(self, settings: dict[str, Any], can_interrupt: bool) -> None:
        self._settings, self._can_interrupt = settings, can_interrupt
        self._seen: set[psutil.Process] = set()

    @contextlib.contextmanager
    def root(self) -> Iterator[Path]:
        """Between children no process would clean up after a killed grader, so keep no folder."""
        self._root = scratch.new_root()
        try:
            yield self._root
        finally:
            scratch.remove(self._root)

    def start(self) -> socket.socket:
        self.interpreter = Interpreter(
            "labkit.running.inside.fresh",
            self._root,
            self._settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._seen = {psutil.Process(self.interpreter.process.pid)}
        # Windows cannot wait on a pipe with a timeout, so threads join the pipes to a socket.
        ours, relay = socket.socketpair()
        process: Any = self.interpreter.process
        for ends in (relay.makefile("rb"), process.stdin), (process.stdout, relay.makefile("wb")):
            threading.Thread(target=_copy, args=(*ends, relay.shutdown), daemon=True).start()
        relay.close()  # takes effect when both threads have finished with it
        return ours

    def pids(self) -> list[int]:
        self._seen = {process for process in self._seen if process.is_running()}
        for process in [p for p in self._seen if p.pid == self.interpreter.process.pid]:
            with contextlib.suppress(psutil.Error):
                self._seen.update(process.children(recursive=True))
        return [process.pid for process in self._seen]

    def has_ended(self) -> bool:
        return self.interpreter.process.poll() is not None

    def interrupt(self) -> bool:
        if not self._can_interrupt:
            return False
        self.interpreter.process.send_signal(signal.SIGINT)
        return True

    def end(self) -> int:
        self.pids()
        for process in self._seen:
            with contextlib.suppress(psutil.Error):
                process.kill()
        code = self.interpreter.close()
        psutil.wait_procs(self._seen, timeout=1)
        self._seen = set()
        return code

    def close(self) -> None:
        if self._seen:
            self.end()


def _copy(source: Any, target: Any, shutdown: Callable[[int], None]) -> None:
    with contextlib.suppress(OSError), source, target:
        while chunk := source.read1():
            target.write(chunk)
            target.flush()
        shutdown(socket.SHUT_RDWR)

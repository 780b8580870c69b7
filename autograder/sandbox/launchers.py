"""Two ways to get a child: fork a warm parent (Linux), or start a fresh process (elsewhere).

Each has one child at a time, and gives the grader a socket that leads to it.
"""

import contextlib
import os
import signal
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import psutil

from autograder.sandbox import scratch, support
from autograder.sandbox.interpreter import START_SECONDS, Interpreter


class Forking:
    """The grader's end of `inside.parent`."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._root = scratch.new_root()
        self._pid: int | None = None
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(START_SECONDS)
        with theirs:
            self.interpreter = Interpreter(
                "parent", self._root, settings, stdin=theirs, stdout=subprocess.DEVNULL
            )

    @contextlib.contextmanager
    def root(self) -> Iterator[Path]:
        """Lend one child the folder to make its scratch folder in."""
        try:
            yield self._root
        finally:
            scratch.remove(scratch.home_in(self._root))

    def start(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            self._pid = self._ask(b"fork", [theirs.fileno()])
        return ours

    def pids(self) -> list[int]:
        """Return the child's process group, which a confined process cannot leave."""
        members = []
        for pid in psutil.pids():
            try:
                if os.getpgid(pid) == self._pid:
                    members.append(pid)
            except OSError:
                continue
        return members

    def has_ended(self) -> bool:
        try:
            return psutil.Process(self._pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    def interrupt(self) -> bool:
        self._signal(signal.SIGINT)
        return True

    def end(self) -> int:
        """Kill the child and all that it started, wait for them, and return its exit code."""
        self._signal(signal.SIGKILL)
        self._pid = None
        return self._ask(b"end", [])

    def close(self) -> None:
        self._signal(signal.SIGKILL)
        self._control.close()
        self.interpreter.close()
        scratch.remove(self._root)

    def _signal(self, number: int) -> None:
        # The parent reaps the child only at "end", so until then the number is not reused.
        if self._pid is not None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._pid, number)

    def _ask(self, request: bytes, descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._control, [request], descriptors)
            return int(self._control.recv(32))
        except (OSError, ValueError):
            self.interpreter.fail()


class Fresh:
    """The grader's end of `inside.fresh`. It uses only what macOS and Windows both have."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = settings
        self._seen: set[psutil.Process] = set()

    @contextlib.contextmanager
    def root(self) -> Iterator[Path]:
        """Between children no process would tidy up after a killed grader, so keep no folder."""
        self._root = scratch.new_root()
        try:
            yield self._root
        finally:
            scratch.remove(self._root)

    def start(self) -> socket.socket:
        self.interpreter = Interpreter(
            "fresh", self._root, self._settings, stdin=subprocess.PIPE, stdout=subprocess.PIPE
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
        if support.system() == "Windows":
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


Launcher = Forking | Fresh

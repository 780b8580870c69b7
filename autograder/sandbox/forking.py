"""The quick way to get a child, on Linux: fork a parent that has loaded the libraries."""

import contextlib
import os
import signal
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from labkit.running import scratch
from labkit.running.interpreter import START_SECONDS, Interpreter


class Forking:
    """The grader's end of `inside.parent`."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._root = scratch.new_root()
        self._pid: int | None = None
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(START_SECONDS)
        with theirs:
            self.interpreter = Interpreter(
                "autograder.sandbox.inside.parent",
                self._root,
                settings,
                stdin=theirs,
                stdout=subprocess.DEVNULL,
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

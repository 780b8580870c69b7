"""The warm parent: load the libraries once, then fork a child whenever the grader asks.

Nothing of a student's passes through it. A child gets its own socket to the grader.
"""

import contextlib
import json
import os
import select
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import Any, NoReturn

from autograder.sandbox.inside import privileges
from autograder.sandbox.inside.warming import warm_shell
from autograder.sandbox.preload import Preload
from labkit.running import scratch
from labkit.running.inside.pools import allow_threads_only
from labkit.running.inside.serving import prepare_for_students, serve
from labkit.running.limits import Limits


class Parent:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._root = Path(settings["root"])
        self._grader = settings["grader"]
        self._control = socket.socket(fileno=os.dup(0))
        self._user = settings["user"]
        self._child: int | None = None
        self._confinement = None
        if settings["abi"] is not None:
            from autograder.sandbox.inside.confinement import Confinement

            self._confinement = Confinement(settings)
        self._shell = warm_shell(Preload(settings["preload"]))
        self._resource_limits = privileges.resource_limits(Limits(**settings["limits"]))
        prepare_for_students(self._root)
        os.environ["MPLCONFIGDIR"] = str(scratch.home_in(self._root))
        privileges.adopt_orphans()
        if self._confinement:
            allow_threads_only()
            self._confinement.prepare()

    def run(self) -> None:
        with contextlib.suppress(ConnectionError):
            # Another process may hold the grader's end of the socket open, so look for it too.
            while os.getppid() == self._grader:
                if not select.select([self._control], [], [], 0.5)[0]:
                    continue
                request, descriptors, *_ = socket.recv_fds(self._control, 8, 1)
                if not request:
                    break
                number = self._fork(*descriptors) if request == b"fork" else self.end_child()
                self._control.send(b"%d" % number)

    def end_child(self) -> int:
        """Kill the child's group, wait for every member, and return the child's exit code."""
        if self._child is None:
            return 0
        child, self._child = self._child, None
        os.kill(child, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        _, status = os.waitpid(child, 0)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-child, 0)
        return os.waitstatus_to_exitcode(status)

    def _fork(self, descriptor: int) -> int:
        self._child = os.fork()
        if self._child == 0:
            self._be_child(descriptor)
        os.close(descriptor)
        return self._child

    def _be_child(self, descriptor: int) -> NoReturn:
        try:
            os.setsid()
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            self._control.close()
            os.set_inheritable(descriptor, False)
            reader, writer = os.fdopen(descriptor, "rb"), os.fdopen(descriptor, "wb")
            serve(self._shell, reader, writer, self._root, self._confine)
        finally:
            os._exit(1)

    def _confine(self) -> None:
        if self._user is not None:
            privileges.become(self._user, self._root)
        privileges.restrict(self._resource_limits)
        if self._confinement:
            self._confinement.enter()


def main() -> None:
    settings = json.loads(sys.argv[1])
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("it was told to stop"))
    try:
        parent = Parent(settings)
        try:
            parent.run()
        finally:
            parent.end_child()
        # A living grader kills this process and removes the folder itself.
        scratch.remove(Path(settings["root"]))
    except BaseException:
        os.write(2, traceback.format_exc().encode())  # sys.stderr belongs to the shell by now
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()

"""The child's main loop: answer the grader's requests until it stops asking."""

import os
import pdb
import random
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from labkit.checking import wire
from labkit.checking.calling import Reply, call
from labkit.running import scratch
from labkit.running.channel import HEADER, OUT_OF_MEMORY, frame
from labkit.running.inside.shell import Shell

HIDDEN = ("solutions", "autograder")
_SMALL_BYTES = 2**17
_HEADROOM = 33 * 2**20  # more than malloc ever takes from its heap


class _NotInstalled:
    """An import finder that makes our packages as absent as on a student's own machine."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name in HIDDEN:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def prepare_for_students(root: Path) -> None:
    """Once the libraries are loaded, hide our packages and the debugger, and move home."""
    home = str(scratch.home_in(root))
    os.environ.update(dict.fromkeys(scratch.FOLDER_VARIABLES, home))
    tempfile.tempdir = home
    for name in [name for name in sys.modules if name.partition(".")[0] in HIDDEN]:
        del sys.modules[name]
    sys.meta_path.insert(0, _NotInstalled)
    del sys.argv[1:]
    pdb.Pdb.set_trace = lambda *_, **__: None  # type: ignore[method-assign]


def serve(
    shell: Shell, reader: BinaryIO, writer: BinaryIO, root: Path, confine: Callable[[], None]
) -> None:
    """Answer the greeting once confined, and only then any cell or call."""
    pid = os.getpid()
    greeting = _set_up(root, confine)
    tag, _ = _receive(reader)
    _send(writer, frame(tag, greeting))
    while not greeting:
        tag, request = _receive(reader)
        reply = answer(shell, tag, request)
        if os.getpid() != pid:  # the student's code forked, and the copy came back here
            os._exit(0)
        _send(writer, reply if _has_memory_left() else frame(tag, OUT_OF_MEMORY))


def answer(shell: Shell, tag: bytes, request: dict[str, Any]) -> bytes:
    earlier: list[Reply] = []
    try:
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            if "source" in request:
                reply = shell.run(**request)
            else:
                reply = _call_in_turn(shell, earlier, **request) | {"earlier": earlier}
        finally:
            signal.signal(signal.SIGINT, _ignore)
        return frame(tag, reply)
    except BaseException as error:
        name, message = type(error).__name__, str(error)[:300]
        if "source" not in request:
            return frame(tag, {"error": name, "message": message, "earlier": earlier})
        output = {"output_type": "error", "ename": name, "evalue": message, "traceback": [name]}
        return frame(tag, {"outputs": [output]})


def _call_in_turn(
    shell: Shell, earlier: list[Reply], name: str, calls: list[Any], allows: Sequence[str] = ()
) -> Reply:
    """Make the calls while they give small results. Return the last reply, and list the others.

    Any other reply may end the judging, so the grader must see it before more code runs.
    """
    pid, size = os.getpid(), 0
    for number, (arguments, repeat) in enumerate(calls, 1):
        reply = call(shell.user_ns.get(name), arguments, repeat, allows=allows)
        if number == len(calls) or "results" not in reply or os.getpid() != pid:
            break
        if (size := size + len(wire.encode(reply))) > _SMALL_BYTES:
            break
        earlier.append(reply)
    return reply


def _has_memory_left() -> bool:
    """Tell whether the next cell can run, or would fail for the memory that this one holds."""
    try:
        np.empty(_HEADROOM, np.uint8)
    except MemoryError:
        return False
    return True


def _ignore(*_: object) -> None:
    """Let an interrupt pass that arrives after its request was answered."""


def _set_up(root: Path, confine: Callable[[], None]) -> dict[str, str]:
    try:
        null = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1):
            os.dup2(null, descriptor)
        os.close(null)
        with tempfile.TemporaryFile(dir=scratch.home_in(root)) as errors:
            os.dup2(errors.fileno(), 2)  # so that the shell can see whether a test wrote to it
        os.chdir(scratch.work_in(root))
        confine()
    except Exception as error:
        return {"failure": f"{type(error).__name__}: {error}"}
    # As in a kernel, a file beside the notebook is importable but hides no standard module.
    libraries = [i for i, entry in enumerate(sys.path) if entry.endswith("-packages")]
    sys.path.insert(min(libraries, default=0), "")
    random.seed()
    np.random.seed(random.getrandbits(32))  # noqa: NPY002
    return {}


def _receive(reader: BinaryIO) -> tuple[bytes, Any]:
    tag, size = HEADER.unpack(reader.read(HEADER.size))
    return tag, wire.decode(reader.read(size))


def _send(writer: BinaryIO, message: bytes) -> None:
    writer.write(message)
    writer.flush()

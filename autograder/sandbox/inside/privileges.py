"""Resource limits and capabilities on Linux."""

import contextlib
import ctypes
import os
import resource
import signal
from pathlib import Path

from labkit.running.limits import MB, Limits

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_CAPABILITY_VERSION_3 = 0x20080522
_OPEN_FILES = 1024
# RLIMIT_NPROC counts all the user's threads, so it leaves room for those that start later.
_SPARE_THREADS = 4096

_libc = ctypes.CDLL(None, use_errno=True)


def resource_limits(limits: Limits) -> dict[int, int]:
    """Return the hard limits that stand behind the grader's watch, for a fork of this process."""
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    threads = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    wanted = {
        resource.RLIMIT_AS: mapped + limits.memory_mb * MB,
        resource.RLIMIT_FSIZE: (limits.disk_mb + 1) * MB,
        resource.RLIMIT_NPROC: threads + limits.threads + _SPARE_THREADS,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_CPU: 2 * limits.notebook_seconds + 10,
        resource.RLIMIT_CORE: 0,
    }
    return {kind: _within_hard_limit(kind, int(value)) for kind, value in wanted.items()}


def restrict(limits: dict[int, int]) -> None:
    for kind, value in limits.items():
        resource.setrlimit(kind, (value, value))
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # If the machine runs out of memory, the kernel is to kill this process and not the grader.
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "wb", 0) as score:
        score.write(b"1000")


def become(user: int, folder: Path) -> None:
    """Give up root for good, taking along what is in `folder`."""
    folder.chmod(0o711)
    for path in folder.rglob("*"):
        os.chown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def adopt_orphans() -> None:
    """Inherit the processes that a child leaves, so as to wait for their end."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def drop_capabilities() -> None:
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    _check(_libc.capset(header, (ctypes.c_uint32 * 6)()))


def _within_hard_limit(kind: int, value: int) -> int:
    _, hard = resource.getrlimit(kind)
    return value if hard == resource.RLIM_INFINITY else min(value, hard)


def _prctl(option: int, value: int) -> None:
    _check(_libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))))


def _check(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

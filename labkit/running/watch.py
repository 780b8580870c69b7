"""Measure what a child and its descendants use, from outside. Resource limits miss the sums."""

import contextlib
import dataclasses
import os
import stat
from itertools import chain, islice
from pathlib import Path

import psutil

from labkit.running import scratch
from labkit.running.limits import MB, Limits, Stopped

_ACTIVE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


@dataclasses.dataclass
class Allowance:
    """Time that some piece of work may take."""

    seconds: float
    wall_factor: float
    used: float = 0
    waited: float = 0

    @property
    def spent(self) -> bool:
        return self.used >= self.seconds or self.waited >= self.seconds * self.wall_factor


class Watch:
    def __init__(self, limits: Limits, folder: Path, given: tuple[int, int]) -> None:
        self._limits = limits
        self._folder = folder
        self._given_files, self._given_bytes = given
        self._cpu = 0.0

    def look(self, pids: list[int], waited: float) -> float:
        """Return the seconds used since the last look. Raise `Stopped` if a limit is passed."""
        limits = self._limits
        _require(len(pids), limits.processes, "started more than {:g} processes")
        processes, cpu, threads, resident, active = [], 0.0, 0, 0, False
        for pid in pids:
            with contextlib.suppress(psutil.Error), (process := psutil.Process(pid)).oneshot():
                cpu += sum(process.cpu_times()[:4])
                threads += process.num_threads()
                resident += process.memory_info().rss
                active |= process.status() in _ACTIVE
                processes.append(process)
        _require(threads, limits.threads, "started more than {:g} threads")
        allowed = limits.memory_mb * MB
        if resident > allowed and sum(map(_own_memory, processes)) > allowed:
            raise too_much_memory(limits)
        self._check_disk(pids)
        computed, self._cpu = max(cpu - self._cpu, 0), cpu
        # Code that sleeps is charged by the clock. Code that waits its turn for a core is not.
        return computed if computed or active else waited

    def _check_disk(self, pids: list[int]) -> None:
        limits = self._limits
        found = chain(scratch.sizes(self._folder), *map(_deleted_files, pids))
        try:
            sizes = list(islice(found, self._given_files + int(limits.files) + 1))
        except OSError:
            raise Stopped("Your code made a folder that is unreadable or too deep.") from None
        _require(len(sizes) - self._given_files, limits.files, "made more than {:g} files")
        written = (sum(sizes) - self._given_bytes) / MB
        _require(written, limits.disk_mb, "wrote more than {:g} MB of files")


def too_much_memory(limits: Limits) -> Stopped:
    return Stopped(f"Your code used more than {limits.memory_mb:g} MB of memory, and was stopped.")


def _require(amount: float, limit: float, deed: str) -> None:
    if amount > limit:
        raise Stopped(f"Your code {deed.format(limit)}, and was stopped.")


def _own_memory(process: psutil.Process) -> int:
    """Return a process's share of memory. Resident sizes count shared pages once for each."""
    with contextlib.suppress(psutil.Error):
        try:
            memory = process.memory_full_info()
        except psutil.AccessDenied:
            return process.memory_info().rss
        return getattr(memory, "pss", memory.uss)
    return 0


def _deleted_files(pid: int) -> list[int]:
    """Return the sizes of the files that a Linux process holds open but no folder lists."""
    sizes = []
    with contextlib.suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
        for descriptor in descriptors:
            with contextlib.suppress(OSError):
                status = descriptor.stat()
                if stat.S_ISREG(status.st_mode) and status.st_nlink == 0:
                    sizes.append(status.st_size)
    return sizes

"""Time whole commands, as a user runs them, and print Markdown tables."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import psutil

MB = 2**20


def _start(arguments: Sequence[object], cwd: Path | None, log: object) -> "subprocess.Popen[bytes]":
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(
        command, cwd=cwd, env=os.environ | {"PATH": path}, stdout=log, stderr=log
    )


def measure(
    *arguments: object, cwd: Path | None = None, memory: bool = False
) -> tuple[float, float]:
    """Run Python with these arguments. Return the wall seconds and, if asked, the peak MB."""
    peak = 0.0
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        with _start(arguments, cwd, log) as process:
            while memory and process.poll() is None:
                peak = max(peak, _megabytes(psutil.Process(process.pid)))
                time.sleep(0.5)
        elapsed = time.perf_counter() - started
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{arguments} failed:\n{log.read().decode()[-3000:]}")
    return elapsed, peak


def _megabytes(process: psutil.Process) -> float:
    """Sum over the process and all under it, counting each shared page once."""
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            total += member.memory_full_info().pss
    return total / MB


def seconds(*arguments: object, cwd: Path | None = None) -> float:
    return measure(*arguments, cwd=cwd)[0]


def lowrank(*arguments: object) -> float:
    return seconds("-m", "autograder", *arguments)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)

"""What the commands print, and where a crash of the grader is recorded."""

import logging
import signal
import time
import traceback
from datetime import UTC, datetime
from pathlib import Path

import click

CRASH_LOG = "crashes.log"


def tell(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def printable(text: str, keep: str = "") -> str:
    """File names come from students, and a control character in one would drive the terminal."""
    return "".join(char if char.isprintable() or char in keep else "?" for char in text)


def stop_as_on_ctrl_c() -> None:
    """Let a closed terminal or a `kill` end a server as cleanly as Ctrl+C does."""
    for name in ("SIGTERM", "SIGHUP"):
        signal.signal(getattr(signal, name, signal.SIGTERM), signal.default_int_handler)


class _Stages(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._start = time.time()

    def emit(self, record: logging.LogRecord) -> None:
        is_stage = record.levelno < logging.WARNING
        elapsed = f"[{record.created - self._start:6.2f} s] " if is_stage else ""
        click.echo(elapsed + printable(record.getMessage()), err=True)


def start_logging(verbose: bool) -> None:
    log = logging.getLogger("autograder")
    log.handlers, log.propagate = [_Stages()], False
    log.setLevel(logging.INFO if verbose else logging.WARNING)


def keep_traceback(course: Path, doing: str) -> Path:
    """Add the exception that is being handled to the course's log, and return the log."""
    with (file := course / CRASH_LOG).open("a", encoding="utf-8", errors="replace") as log:
        log.write(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, {doing}\n{traceback.format_exc()}\n")
    return file

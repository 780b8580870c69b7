"""Start Sphinx in a process of its own, ask it for builds, and read its warnings."""

import contextlib
import json
import os
import re
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

import click

from autograder.course.errors import UserError

DONE = "\0done "  # starts the line that ends a build
WORKER = """
import gc, sys
gc.set_threshold(1_000_000)  # Or the search for garbage takes a third of a build.
sys.modules["rfc3987_syntax"] = None  # as the `lowrank` command does, to start sooner
from autograder.site.sphinx_worker import main
main()
"""


@dataclass(frozen=True)
class Build:
    id: str
    sources: dict[str, str]  # each page's file in the stage
    outline: str  # a digest of the headings, labels and numbers
    warnings: list[str]


class SphinxProcess:
    """It starts at once, so that Sphinx is loaded while the pages are staged."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._held: str | None = None  # the build that the process has in memory
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-c", WORKER],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError), self._process:
            self._process.kill()

    def start_from(self, last: Build | None) -> None:
        """Call this before a build. What the process remembers must be what the folder holds."""
        if self._process.poll() is not None or self._held not in (None, last and last.id):
            self.close()
            self._start()

    def build(self, work: Path, edited: list[str] | None = None) -> Build:
        """Build `work`/stage into `work`/_build/html: all pages, or only those `edited`."""
        assert self._process.stdin and self._process.stderr
        self._held, lines = uuid.uuid4().hex, list[str]()
        with contextlib.suppress(BrokenPipeError):  # If it has stopped, its last words say why.
            print(json.dumps([str(work), edited]), file=self._process.stdin, flush=True)
        for line in self._process.stderr:
            if line.startswith(DONE):
                sources, outline = json.loads(line.removeprefix(DONE))
                return Build(self._held, sources, outline, lines)
            if line.strip():
                lines.append(_plain(line.rstrip(), work.resolve() / "stage"))
        raise UserError("\n".join(["Jupyter Book stopped:", *lines]))


def _plain(line: str, stage: Path) -> str:
    line = click.unstyle(line).replace(f"{stage}{os.sep}", "")
    # MyST-NB gives a place in a notebook as 10,000 × cell + line.
    return re.sub(r"\.ipynb:(\d+)(\d{4}):", lambda m: f".md, cell {m[1]}, line {int(m[2])}:", line)

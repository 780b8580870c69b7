"""Run a notebook's cells, and call its functions, in a process that cannot reach the grader."""

import contextlib
import functools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from labkit.notebooks.outputs import Output
from labkit.running import cell_outputs
from labkit.running.cell_outputs import Stderr
from labkit.running.child import JUNK, Child, OutOfTime
from labkit.running.launcher import Launcher
from labkit.running.limits import MB, Limits, Stopped
from labkit.running.watch import Allowance


class Session:
    """One notebook's state. After `Stopped`, the next use finds the completed cells' work."""

    def __init__(self, limits: Limits, launcher: Launcher, files: Mapping[str, Path]) -> None:
        self.stderr = Stderr.NONE  # of the last cell
        self.time_share = 0.0  # of its limit, that the last cell or exercise used
        self._limits = limits
        self._start = functools.partial(Child, launcher, limits, files)
        self._child = self._start()
        self._completed: list[str] = []
        self._notebook = self._allow(limits.notebook_seconds)
        self._shared: Allowance | None = None
        self._output_room = limits.notebook_output_mb * MB

    def run_cell(self, source: str, more_follows: bool = False) -> list[Output]:
        """Run a cell, or the first part of one, and return its outputs in nbformat 4."""
        room = min(self._limits.cell_output_mb * MB, self._output_room)
        request = {"source": source, "room": room, "more_follows": more_follows}
        reply = self._ask(request, self._limits.cell_seconds)
        try:
            kept, size = cell_outputs.checked(reply, room)
            self.stderr = Stderr(str(reply.get("stderr", "none")))
        except ValueError:
            self._child.end()
            raise Stopped(JUNK) from None
        self._output_room -= size
        self._completed.append(source)
        return kept

    def call(
        self, name: str, arguments: Sequence[Any], repeat: int = 1, allows: Sequence[str] = ()
    ) -> dict[str, Any]:
        """Call the notebook's function `name`. The student's code can forge the reply."""
        return next(self.call_each(name, [(arguments, repeat)], allows))

    def call_each(
        self, name: str, calls: Sequence[tuple[Sequence[Any], int]], allows: Sequence[str] = ()
    ) -> Iterator[dict[str, Any]]:
        """Yield the reply to each (arguments, repeat). While calls work, they share one request."""
        done, is_working = 0, False
        while done < len(calls):
            batch = calls[done:] if is_working else [calls[done]]
            request = {"name": name, "calls": list(batch), "allows": list(allows)}
            last = self._ask(request, self._limits.exercise_seconds)
            earlier = last.pop("earlier", [])
            if not isinstance(earlier, list) or not all(isinstance(one, dict) for one in earlier):
                self._child.end()
                raise Stopped(JUNK)
            yield from [*earlier, last]
            done, is_working = done + len(earlier) + 1, "results" in last

    @contextlib.contextmanager
    def one_time_limit(self) -> Iterator[None]:
        """Make all that runs in this block share one exercise's allowance."""
        self._shared = self._allow(self._limits.exercise_seconds)
        try:
            yield
        finally:
            self._shared = None

    def close(self) -> None:
        self._child.end()

    def _allow(self, seconds: float) -> Allowance:
        return Allowance(seconds, self._limits.wall_factor)

    def _ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        allowance = self._shared or self._allow(seconds)
        while not (allowance.spent or self._notebook.spent):
            if not self._child.alive:
                self._restore()
                continue
            try:
                reply = self._child.ask(request, [allowance, self._notebook])
                self.time_share = allowance.used / allowance.seconds
                return reply
            except OutOfTime:
                break
            except Stopped:
                # A quick cell can pass a limit unseen. If the replay finds one, it takes the blame.
                if self._restore():
                    raise
        if self._notebook.spent:
            total = self._notebook.seconds
            raise Stopped(f"Your notebook has used up the {total:g} seconds that it has in all.")
        raise Stopped(
            f"Your code ran for more than {allowance.seconds:g} seconds, and was stopped. "
            "Look for a loop that never ends."
        )

    def _restore(self) -> bool:
        """Replay the completed cells in a new child. If one fails, drop it and return False."""
        self._child = self._start()
        for position, source in enumerate(self._completed):
            # Twice the time, so that a cell which only just finished is not lost to noise.
            allowances = [self._allow(2 * self._limits.cell_seconds), self._notebook]
            try:
                request = {"source": source, "room": 0, "more_follows": True}
                self._child.ask(request, allowances, look_after=0)
            except (Stopped, OutOfTime):
                del self._completed[position]
                self._child.end()
                return False
        return True

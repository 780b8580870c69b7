"""Run a notebook's cells, and call its functions, in a process that cannot reach the grader."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from autograder.course.errors import UserError
from autograder.course.limits import MB, Limits, Stopped
from autograder.sandbox import outputs, support
from autograder.sandbox.child import JUNK, Child, OutOfTime
from autograder.sandbox.launchers import Forking, Fresh
from autograder.sandbox.watch import Allowance

__all__ = ["Sandbox", "Session", "Stopped"]


class Sandbox:
    """A source of sessions, one at a time. No confined session can read the `secrets`.

    On Linux, root can have an unconfined session run as another `user`.
    """

    def __init__(
        self,
        limits: Limits,
        secrets: Iterable[Path] = (),
        confined: bool = True,
        user: int | None = None,
    ) -> None:
        self._user = user
        self._limits = limits
        self._secrets = [Path(secret).resolve() for secret in secrets]
        self._confined = confined
        self._in_use = False

    def __enter__(self) -> Self:
        if self._confined and (gap := support.confinement_gap()):
            raise UserError(f"Students' code cannot be confined on this machine: {gap}.")
        settings = {
            "limits": dataclasses.asdict(self._limits),
            "abi": support.landlock_abi() if self._confined else None,
            "secrets": list(map(str, self._secrets)),
            "user": self._user,
            "home": str(Path("~").expanduser()),
        }
        self._launcher = Forking(settings) if support.system() == "Linux" else Fresh(settings)
        return self

    def __exit__(self, *_: object) -> None:
        self._launcher.close()

    @contextlib.contextmanager
    def session(self, files: Mapping[str, Path] | None = None) -> Iterator["Session"]:
        """Open one notebook's session, in a new folder that holds copies of `files`."""
        if self._in_use:
            raise RuntimeError("A sandbox runs one session at a time.")
        session = Session(self._limits, lambda: Child(self._launcher, self._limits, files or {}))
        self._in_use = True
        try:
            yield session
        finally:
            self._in_use = False
            session.close()


class Session:
    """One notebook's state. After `Stopped`, the next use finds the completed cells' work."""

    def __init__(self, limits: Limits, start: Callable[[], Child]) -> None:
        self._limits = limits
        self._start = start
        self._child = start()
        self._completed: list[str] = []
        self._notebook = self._allow(limits.notebook_seconds)
        self._shared: Allowance | None = None
        self._output_room = limits.notebook_output_mb * MB

    def run_cell(self, source: str) -> list[outputs.Output]:
        """Run a cell and return its outputs in nbformat 4."""
        room = min(self._limits.cell_output_mb * MB, self._output_room)
        reply = self._ask({"source": source, "room": room}, self._limits.cell_seconds)
        try:
            kept, size = outputs.checked(reply, room)
        except ValueError:
            self._child.end()
            raise Stopped(JUNK) from None
        self._output_room -= size
        self._completed.append(source)
        return kept

    def call(self, name: str, arguments: Sequence[Any], repeat: int = 1) -> dict[str, Any]:
        """Call the notebook's function `name`. The reply is the student's to forge."""
        request = {"name": name, "arguments": list(arguments), "repeat": repeat}
        return self._ask(request, self._limits.exercise_seconds)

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
                return self._child.ask(request, [allowance, self._notebook])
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
                self._child.ask({"source": source, "room": 0}, allowances, look_after=0)
            except (Stopped, OutOfTime):
                del self._completed[position]
                self._child.end()
                return False
        return True

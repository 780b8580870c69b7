"""Give each notebook a session in a process that cannot reach the grader."""

import contextlib
import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

from autograder.course.errors import UserError
from autograder.sandbox import support
from autograder.sandbox.forking import Forking
from labkit.running.launcher import Fresh, Launcher
from labkit.running.limits import CannotRun, Limits
from labkit.running.session import Session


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
        system = support.system()
        self._launcher: Launcher = (
            Forking(settings) if system == "Linux" else Fresh(settings, system != "Windows")
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._launcher.close()

    @contextlib.contextmanager
    def session(self, files: Mapping[str, Path] | None = None) -> Iterator[Session]:
        """Open one notebook's session, in a new folder that holds copies of `files`."""
        if self._in_use:
            raise RuntimeError("A sandbox runs one session at a time.")
        self._in_use = True
        try:
            with contextlib.closing(Session(self._limits, self._launcher, files or {})) as session:
                yield session
        except CannotRun as error:
            raise UserError(str(error)) from error
        finally:
            self._in_use = False

"""Give each notebook a session in a process that cannot reach the grader."""

import contextlib
import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

from autograder.course.errors import UserError
from autograder.sandbox import support
from autograder.sandbox.forking import Forking
from autograder.sandbox.preload import Preload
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
        self._launchers: dict[Preload, Launcher] = {}

    def __enter__(self) -> Self:
        if self._confined and (gap := support.confinement_gap()):
            raise UserError(f"Students' code cannot be confined on this machine: {gap}.")
        self._settings = {
            "limits": dataclasses.asdict(self._limits),
            "abi": support.landlock_abi() if self._confined else None,
            "secrets": list(map(str, self._secrets)),
            "user": self._user,
            "home": str(Path("~").expanduser()),
        }
        return self

    def __exit__(self, *_: object) -> None:
        while self._launchers:
            self._launchers.popitem()[1].close()

    @contextlib.contextmanager
    def session(
        self, files: Mapping[str, Path] | None = None, preload: Preload = Preload.ALL
    ) -> Iterator[Session]:
        """Open one notebook's session, in a new folder that holds copies of `files`."""
        if self._in_use:
            raise RuntimeError("A sandbox runs one session at a time.")
        self._in_use = True
        try:
            launcher = self._launcher(preload)
            with contextlib.closing(Session(self._limits, launcher, files or {})) as session:
                yield session
        except CannotRun as error:
            raise UserError(str(error)) from error
        finally:
            self._in_use = False

    def _launcher(self, preload: Preload) -> Launcher:
        if preload not in self._launchers:
            system, settings = support.system(), self._settings | {"preload": preload}
            self._launchers[preload] = (
                Forking(settings) if system == "Linux" else Fresh(settings, system != "Windows")
            )
        return self._launchers[preload]

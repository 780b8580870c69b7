"""Landlock and seccomp, with the slow part done once in the parent.

Files are guarded by two Landlock layers, and an access must pass both. The parent builds the
long list of libraries. The child adds what only it can name: its scratch folder and its own
part of /proc.
"""

import os
from pathlib import Path
from typing import Any

import numpy as np
import py_landlock as landlock
from py_landlock import AccessFs, abi

from autograder.sandbox.inside import privileges, readable, syscalls
from autograder.sandbox.inside.rulesets import READ, WRITE, Rule, ruleset, verify
from labkit.running import scratch

_OF_THE_MACHINE = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat")
_OF_THE_CHILD = ("/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status")


class Confinement:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._root = Path(settings["root"])
        self._secrets = [Path(secret) for secret in settings["secrets"]]
        # Other students' scratch folders lie beside this one.
        self._private = [Path(settings["home"]), self._root.parent]
        self._version = settings["abi"]

    def prepare(self) -> None:
        """In the parent, when it has loaded all that it will."""
        paths = readable.readable_paths(self._secrets, self._private)
        self._libraries = ruleset(
            self._version,
            [
                *((path, READ) for path in [*paths, Path("/proc")]),
                *((path, int(AccessFs.READ_DIR)) for path in readable.importable_folders(paths)),
                (os.devnull, WRITE),
                (self._root, WRITE),
            ],
        )
        tops = {os.path.join(*path.parts[:2]) for path in paths} - {"/proc"}
        self._own_rules: list[Rule] = [
            *((top, READ) for top in tops),
            *((path, READ) for path in _OF_THE_MACHINE + _OF_THE_CHILD),
            (os.devnull, WRITE),
            (str(scratch.home_in(self._root)), WRITE),
        ]
        privileges.drop_capabilities()
        syscalls.restrict_parent()
        self._filter = syscalls.child_filter()

    def enter(self) -> None:
        """In the child, before any student's code. There is no way back."""
        # Left open, as a rule lapses once the kernel drops a /proc entry from its cache.
        for path in _OF_THE_MACHINE + _OF_THE_CHILD:
            os.open(path, os.O_PATH)
        for layer in (self._libraries, ruleset(self._version, self._own_rules)):
            landlock.restrict_self(layer, None)
            os.close(layer)
        if self._version < abi.MIN_SCOPE_ABI:
            syscalls.forbid_signals_to_others(self._filter)
        self._filter.load()
        verify(np.__file__)

"""Landlock and seccomp, with the slow part done once in the parent.

Files are guarded by two Landlock layers, and an access must pass both. The parent builds the
long list of libraries. The child adds what only it can name: its scratch folder and its own
part of /proc.
"""

import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import py_landlock as landlock
from py_landlock import AccessFs, abi

from autograder.sandbox.inside import privileges, readable, syscalls
from labkit.running import scratch

_READ = int(AccessFs.READ_FILE | AccessFs.READ_DIR | AccessFs.EXECUTE)
_WRITE = ~int(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK | AccessFs.IOCTL_DEV)
_ON_A_FILE = int(AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.EXECUTE | AccessFs.TRUNCATE)
_OF_THE_MACHINE = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat")
_OF_THE_CHILD = ("/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status")

Rule = tuple[str | Path, int]


class Confinement:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._root = Path(settings["root"])
        self._secrets = [Path(secret) for secret in settings["secrets"]]
        # Other students' scratch folders lie beside this one.
        self._private = [Path(settings["home"]), self._root.parent]
        version = landlock.ABIVersion(settings["abi"])
        self._scopes_signals = version >= abi.MIN_SCOPE_ABI
        self._handled = landlock.RulesetAttr(
            abi.get_supported_fs(version),
            abi.get_supported_net(version),
            abi.get_supported_scope(version),
        )

    def prepare(self) -> None:
        """In the parent, when it has loaded all that it will."""
        paths = readable.readable_paths(self._secrets, self._private)
        self._libraries = self._ruleset(
            [
                *((path, _READ) for path in [*paths, Path("/proc")]),
                *((path, int(AccessFs.READ_DIR)) for path in readable.importable_folders(paths)),
                (os.devnull, _WRITE),
                (self._root, _WRITE),
            ]
        )
        tops = {os.path.join(*path.parts[:2]) for path in paths} - {"/proc"}
        self._own_rules: list[Rule] = [
            *((top, _READ) for top in tops),
            *((path, _READ) for path in _OF_THE_MACHINE + _OF_THE_CHILD),
            (os.devnull, _WRITE),
            (str(scratch.home_in(self._root)), _WRITE),
        ]
        privileges.drop_capabilities()
        syscalls.restrict_parent()
        self._filter = syscalls.child_filter()

    def enter(self) -> None:
        """In the child, before any student's code. There is no way back."""
        # Left open, as a rule lapses once the kernel drops a /proc entry from its cache.
        for path in _OF_THE_MACHINE + _OF_THE_CHILD:
            os.open(path, os.O_PATH)
        for ruleset in (self._libraries, self._ruleset(self._own_rules)):
            landlock.restrict_self(ruleset, None)
            os.close(ruleset)
        if not self._scopes_signals:
            syscalls.forbid_signals_to_others(self._filter)
        self._filter.load()
        _verify()

    def _ruleset(self, rules: Iterable[Rule]) -> landlock.RulesetFd:
        ruleset = landlock.create_ruleset(self._handled)
        for path, access in rules:
            try:
                descriptor = os.open(path, os.O_PATH)
            except (FileNotFoundError, PermissionError):
                continue
            if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
                access &= _ON_A_FILE
            access &= self._handled.handled_access_fs
            landlock.add_rule(ruleset, landlock.PathBeneathAttr(access, descriptor))
            os.close(descriptor)
        return ruleset


def _verify() -> None:
    """Refuse to go on if honest imports would fail, or if the grader's own code is open."""
    os.close(os.open(np.__file__, os.O_RDONLY))
    try:
        os.close(os.open(__file__, os.O_RDONLY))
    except PermissionError:
        return
    raise RuntimeError("Landlock is not enforcing its rules")

"""Build a Landlock ruleset, which refuses every access that its rules do not allow."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs, abi

READ = int(AccessFs.READ_FILE | AccessFs.READ_DIR | AccessFs.EXECUTE)
WRITE = ~int(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK | AccessFs.IOCTL_DEV)
_ON_A_FILE = int(AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.EXECUTE | AccessFs.TRUNCATE)

Rule = tuple[str | Path, int]


def ruleset(version: int, rules: Iterable[Rule]) -> landlock.RulesetFd:
    """Guard all that this version of Landlock can. A path that is not there is left out."""
    known = landlock.ABIVersion(version)
    handled = landlock.RulesetAttr(
        abi.get_supported_fs(known), abi.get_supported_net(known), abi.get_supported_scope(known)
    )
    created = landlock.create_ruleset(handled)
    for path, access in rules:
        try:
            descriptor = os.open(path, os.O_PATH)
        except (FileNotFoundError, PermissionError):
            continue
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            access &= _ON_A_FILE
        access &= handled.handled_access_fs
        landlock.add_rule(created, landlock.PathBeneathAttr(access, descriptor))
        os.close(descriptor)
    return created


def verify(allowed: str) -> None:
    """Raise an error if the `allowed` file is closed, or if the grader's own code is open."""
    os.close(os.open(allowed, os.O_RDONLY))
    try:
        os.close(os.open(__file__, os.O_RDONLY))
    except PermissionError:
        return
    raise RuntimeError("Landlock is not enforcing its rules")

"""Find out whether confinement works on this Linux, by confining a child that does nothing else."""

import functools
import json
import os
from typing import NamedTuple, NoReturn

import py_landlock as landlock

from autograder.sandbox.inside import rulesets

_INSTALL = "on Debian and Ubuntu: apt install libseccomp2"


class Finding(NamedTuple):
    """The highest version of Landlock that works, or else why none does."""

    abi: int = 0
    gap: str | None = None


@functools.cache
def probe() -> Finding:
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        _be_child(writer)
    os.close(writer)
    with open(reader, "rb") as pipe:
        reply = pipe.read()
    _, status = os.waitpid(child, 0)
    if not reply:
        code = os.waitstatus_to_exitcode(status)
        return Finding(gap=f"a process that tried to confine itself was stopped (exit code {code})")
    return Finding(*json.loads(reply))


def _be_child(writer: int) -> NoReturn:
    try:
        os.write(writer, json.dumps(_confine_self()).encode())
    finally:
        os._exit(1)


def _confine_self() -> Finding:
    """Take the steps of a notebook's process in their order: seccomp, then Landlock."""
    try:
        from autograder.sandbox.inside import syscalls
    except (RuntimeError, OSError):
        return Finding(gap=f"libseccomp is not installed ({_INSTALL})")
    except AttributeError as error:
        return Finding(gap=f"libseccomp is too old: {error}. Upgrade it ({_INSTALL})")
    try:
        reported = landlock.get_abi_version()
    except landlock.LandlockDisabledError:
        return Finding(gap="Landlock is disabled. Add `landlock` to the kernel's lsm= boot option")
    except landlock.LandlockError as error:
        return Finding(
            gap="Landlock needs Linux 5.13 or newer, and a container must allow it. "
            f"Linux {os.uname().release} answered: {error}"
        )
    try:
        syscalls.restrict_parent()
    except OSError as error:
        return Finding(gap=f"the seccomp filter could not be loaded: {error}")
    return _highest_that_works(reported)


def _highest_that_works(reported: int) -> Finding:
    # A kernel with backported code, such as Rocky 9.7's, can report more than it accepts.
    for version in range(reported, 0, -1):
        try:
            landlock.restrict_self(rulesets.ruleset(version, [(os.devnull, rulesets.READ)]), None)
            rulesets.verify(os.devnull)
        except (landlock.LandlockError, OSError, RuntimeError) as error:
            cause = error
        else:
            return Finding(abi=version)
    return Finding(gap=f"the kernel reports Landlock {reported}, but no version works: {cause}")

"""What this machine can do: confine, fork, interrupt."""

import os
import sys

# Any value makes the grader refuse to confine. "macOS" and "Windows" also make an unconfined
# run start and stop its processes as it does on those systems.
SIMULATE = "LOWRANK_SIMULATE_GAP"
_SYSTEMS = {"linux": "Linux", "darwin": "macOS", "win32": "Windows"}


def confinement_gap() -> str | None:
    """Return why this machine cannot confine a student's code, or None if it can."""
    if system() != "Linux":
        return f"confinement needs Linux, and this is {system()}"
    if simulated := os.environ.get(SIMULATE):
        return f"{SIMULATE} is set to {simulated!r}"
    from py_landlock import LandlockError

    try:
        landlock_abi()
    except LandlockError as error:
        return f"Landlock, part of Linux since 5.13, cannot be used here: {error}"
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return "libseccomp is not installed (on Debian and Ubuntu: apt install libseccomp2)"
    return None


def system() -> str:
    """Return the name of the operating system, real or simulated."""
    simulated = os.environ.get(SIMULATE)
    return simulated if simulated in ("macOS", "Windows") else _SYSTEMS.get(sys.platform, os.name)


def landlock_abi() -> int:
    """Return the version of Landlock that the kernel speaks."""
    from py_landlock import get_abi_version

    return get_abi_version()

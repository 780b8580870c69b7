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
    from autograder.sandbox.probe import probe  # Its libraries exist only on Linux.

    return probe().gap


def system() -> str:
    """Return the name of the operating system, real or simulated."""
    simulated = os.environ.get(SIMULATE)
    return simulated if simulated in ("macOS", "Windows") else _SYSTEMS.get(sys.platform, os.name)


def landlock_abi() -> int:
    """Return the highest version of Landlock that works here."""
    from autograder.sandbox.probe import probe

    return probe().abi

"""`check(function)`: the instant check that follows each exercise in a notebook."""

import functools
import inspect
import runpy
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from labkit.checking import recording
from labkit.checking.calling import call
from labkit.checking.judging import judge

HANDOUT = Path(__file__).resolve().parents[2]


def check(function: Callable[..., Any]) -> None:
    """Try your answer to an exercise on several inputs, and print what is right or wrong."""
    recordings = recordings_in(Path.cwd(), HANDOUT)
    if not recordings:
        raise FileNotFoundError(
            f"No {recording.SUFFIX} file is beside this notebook. "
            "Unzip the whole handout, and open the notebook inside its folder."
        )
    caller = inspect.currentframe().f_back  # type: ignore[union-attr]
    name = _exercise_name(function, caller.f_globals if caller else {}, recordings)
    print(judge(recordings[name], lambda case: call(function, case.arguments, case.repeat)))


def recordings_in(*folders: Path) -> dict[str, recording.Recording]:
    """Return the recorded checks in these folders, by exercise."""
    for rules in (file for folder in folders for file in folder.glob(f"*{recording.RULES_SUFFIX}")):
        runpy.run_path(str(rules))
    files = [file for folder in folders for file in sorted(folder.glob(f"*{recording.SUFFIX}"))]
    return {name: found for file in files for name, found in _load(file.read_bytes()).items()}


_load = functools.lru_cache(recording.load)


def _exercise_name(function: Any, namespace: Mapping[str, Any], known: Mapping[str, Any]) -> str:
    # A decorated or renamed function goes by the variable that holds it.
    holders = [name for name in known if name in namespace and namespace[name] is function]
    own_name = str(getattr(function, "__name__", ""))
    if own_name in holders or (own_name in known and not holders):
        return own_name
    if not holders:
        raise ValueError(f"Give `check` one of your functions, by name: {', '.join(known)}.")
    return holders[0]

"""`check(function)`: the instant check that follows each exercise in a notebook."""

import functools
import inspect
import runpy
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from labkit.checking import recording
from labkit.checking.calling import Reply, call, fresh
from labkit.checking.explaining import Prints, explain
from labkit.checking.judging import examine
from labkit.checking.memory import without_limit
from labkit.checking.trials import Trial
from labkit.checking.verdict import Verdict

HANDOUT = Path(__file__).resolve().parents[2]
MOVE_BACK = (
    "Move this notebook back into the folder that it came in (or unzip the whole handout again), "
    "open it there, and restart the kernel."
)


class Check:
    """Try your answer to an exercise on several inputs, and print what is right or wrong.

    After a check that fails, `your_function(*check.failing_input)` repeats the failing call.
    """

    failing_input: tuple[Any, ...] = ()

    def __call__(self, function: Callable[..., Any]) -> None:
        caller = inspect.currentframe().f_back  # type: ignore[union-attr]
        exercise = _exercise(function, caller.f_globals if caller else {})

        def ask(case: recording.Case) -> Reply:
            return call_with_prints(function, case.arguments, case.repeat, exercise.allows)

        print(self.report(exercise, *examine(exercise, ask)))

    def report(self, exercise: recording.Recording, verdict: Verdict, failed: Trial | None) -> str:
        """Return all that a student is told, and remember the failing input."""
        if failed is None:
            return str(verdict)
        self.failing_input = tuple(map(fresh, without_limit(failed.case.arguments)))
        lines, printed = [str(verdict), failed.complaint.detail], failed.reply["printed"]
        # A hint says more than the numbers would, unless the student is debugging with prints.
        if printed or not verdict.mistake:
            lines.append(f"\n{explain(exercise, failed, printed)}")
        return "\n".join(filter(None, lines))


check = Check()


def call_with_prints(
    function: Any, arguments: Sequence[Any], repeat: int, allows: Sequence[str]
) -> Reply:
    prints = Prints()
    return call(function, arguments, repeat, prints, allows) | {"printed": prints.getvalue()}


def recordings_in(*folders: Path) -> dict[str, recording.Recording]:
    """Return the recorded checks in these folders, by exercise."""
    for rules in (file for folder in folders for file in folder.glob(f"*{recording.RULES_SUFFIX}")):
        runpy.run_path(str(rules))
    files = [file for folder in folders for file in sorted(folder.glob(f"*{recording.SUFFIX}"))]
    return {name: found for file in files for name, found in _load(file.read_bytes()).items()}


_load = functools.lru_cache(recording.load)


def _exercise(function: Any, namespace: Mapping[str, Any]) -> recording.Recording:
    known = recordings_in(Path.cwd(), HANDOUT)
    if not known:
        raise FileNotFoundError(
            f"The folder {Path.cwd()} has no {recording.SUFFIX} file, which `check` needs. "
            + MOVE_BACK
        )
    # A decorated or renamed function goes by the variable that holds it.
    holders = [name for name in known if name in namespace and namespace[name] is function]
    own_name = str(getattr(function, "__name__", ""))
    if own_name in holders or (own_name in known and not holders):
        return known[own_name]
    if holders:
        return known[holders[0]]
    raise ValueError(
        f"The folder {Path.cwd()} has checks only for {', '.join(known)}. "
        "If these are your exercises, give `check` one of them, by name. "
        f"If not, this is the folder of another assignment. {MOVE_BACK}"
    )

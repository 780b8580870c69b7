"""Find the likely cause of an answer's failures. Nothing here changes its credit."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from labkit.checking.calling import Reply
from labkit.checking.recording import Expectation, Recording
from labkit.checking.trials import Trial, failures

UNFINISHED = "NotImplementedError left in"
FLOAT32 = (
    "Your result has the precision of float32. That is about 7 digits, and some formulas lose "
    "most of them. Compute in float64, which is NumPy's default."
)


class Cause(NamedTuple):
    """`mistake` is empty if no known mistake fits."""

    mistake: str
    hint: str
    section: str


def likely_cause(recording: Recording, trials: list[Trial]) -> Cause:
    failed = [trial for trial in trials if trial.complaints]
    # A library raises NotImplementedError too, but with a message.
    replies = [trial.reply for trial in failed if not trial.reply.get("message")]
    if unfinished := [reply for reply in replies if is_unfinished(reply)]:
        return Cause(UNFINISHED, _how_to_finish(unfinished[0]), "")
    mistake = _likeliest_mistake(trials, failed)
    hint, section = recording.hints.get(mistake, ("", recording.section))
    if any(_is_float32(trial.reply.get("results")) for trial in failed):
        hint = f"{hint} {FLOAT32}".strip()
    return Cause(mistake, hint, section)


def is_unfinished(reply: Reply) -> bool:
    return reply.get("error") == "NotImplementedError"


def error_signature(reply: Reply) -> str:
    """Return what tells one exception from another."""
    return f"{reply.get('error')}: {reply.get('message')}"


def _how_to_finish(reply: Reply) -> str:
    if stub := reply.get("stub"):
        return f"`{stub}` is not written yet. Write it first, run its cell, and check again."
    return (
        "Look for a `raise NotImplementedError()` on that line, or in a function that it calls. "
        "Delete it when the code of that function is written."
    )


def _likeliest_mistake(trials: list[Trial], failed: list[Trial]) -> str:
    """Return the known mistake that explains at least half of the `failed` trials, or ""."""
    exposed = Counter(name for trial in trials for name in trial.case.mistakes)
    explained = {name: _explained_by(name, failed) for name in exposed}
    likely = [name for name in exposed if 2 * explained[name] >= len(failed)]
    return max(likely, key=lambda name: (explained[name], -exposed[name]), default="")


def _explained_by(mistake: str, failed: list[Trial]) -> int:
    """Count the trials that a mistake explains. Stop counting once they must be under half."""
    exposing = [trial for trial in failed if mistake in trial.case.mistakes]
    count = len(exposing)
    for trial in exposing:
        if 2 * count < len(failed):
            break
        count -= not any(_resembles(form, trial) for form in trial.case.mistakes[mistake])
    return count


def _resembles(expectation: Expectation, trial: Trial) -> bool:
    if expectation.error is not None:
        return expectation.error == error_signature(trial.reply)
    return not failures(expectation, trial.case.repeat, trial.reply)


def _is_float32(result: Any) -> bool:
    """Tell by the digits, since a reply does not keep the type. Round numbers tell nothing."""
    if isinstance(result, list):
        return any(map(_is_float32, result))
    if not isinstance(result, float | np.ndarray) or np.asarray(result).dtype.kind != "f":
        return False
    values = np.asarray(result, float)
    # What is left of a cancelled float64 sum is tiny, and has few digits too.
    digits = np.frexp(values[np.isfinite(values) & (np.abs(values) > 1e-4)])[0]
    return bool((digits == digits.astype(np.float32)).all() and (digits * 2**16 % 1).any())

"""Show a student one input that their answer fails. Only for visible inputs, never hidden ones."""

import io
import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np

from labkit.checking.outputs import Wrong, split
from labkit.checking.recording import Recording
from labkit.checking.trials import Trial

MAX_LINES = 20
MAX_CHARACTERS = 2000


class Prints(io.StringIO):
    """Keeps the start of what is printed, a little more than can be shown."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_CHARACTERS + 1 - self.tell())])
        return len(text)


def explain(recording: Recording, trial: Trial, printed: str) -> str:
    """Return the input, both results, the student's prints, and how to try that input again."""
    case = trial.case
    first = f", in the first of {case.repeat} calls" if case.repeat > 1 else ""
    arguments = zip(recording.parameters, case.arguments, strict=False)
    blocks = {
        f"The failing input ({case.label})": _named(arguments),
        f"You returned{first}": "" if trial.raised else _returned(trial),
        "A right result": _named(case.example.items()),
        "You printed": _shortened(printed),
    }
    lines = [f"{title}:\n{textwrap.indent(text, '  ')}" for title, text in blocks.items() if text]
    again = f"To try this input yourself, run: {recording.name}(*check.failing_input)"
    return "\n".join([*lines, again])


def _returned(trial: Trial) -> str:
    result = trial.reply["results"][0]
    try:
        return _named(split([result], list(trial.case.right.outputs)).items())
    except Wrong:
        return _shortened(_shown(result))


def _named(values: Iterable[tuple[str, Any]]) -> str:
    texts = (f"{name} = {_shown(value, len(name) + 3)}" for name, value in values)
    return "\n".join(map(_shortened, texts))


def _shown(value: Any, margin: int = 0) -> str:
    match value:
        case {"rng": seed}:
            return f"np.random.default_rng({seed})"
        case {"unreadable": True}:
            return "(neither a number, an array nor a list)"
        case np.ndarray():
            text = np.array2string(
                value, 100, precision=6, threshold=80, separator=", ", prefix=" " * margin
            )
            return f"{text}  # shape {value.shape}" if value.ndim else text
    return repr(value)


def _shortened(text: str) -> str:
    kept = "\n".join(text[:MAX_CHARACTERS].split("\n")[:MAX_LINES]).rstrip()
    return kept if kept == text.rstrip() else f"{kept}\n... (the rest is left out)"
